kind "nesting" {
  path = "/a"
  attribute "no_type" { # want: There is no type in attribute "no_type"
    optional = true
  }
  attribute "quoted" {
    type     = "string" # want: type is in quotes
    optional = true
  }
  attribute "bare" {
    type     = list # want: requires one argument
    optional = true
  }
  attribute "members" {
    type     = object({ a = optional(string) }) # want: uses optional()
    optional = true
  }
  attribute "anys" {
    type     = map(any) # want: has any inside another type
    optional = true
  }
  attribute "both" {
    type     = string
    nesting  = "single" # want: cannot go with type
    optional = true
    attribute "a" {
      type     = string
      optional = true
    }
  }
  attribute "empty" {
    nesting  = "list" # want: has no attributes to nest
    optional = true
  }
  attribute "flat" { # want: has inner attributes but no nesting
    optional = true
    attribute "a" {
      type     = string
      optional = true
    }
  }
  attribute "rules" {
    nesting  = "list"
    optional = true
    attribute "inner" {
      nesting  = "single"
      optional = true
      attribute "a" {
        type     = any # want: has the type any inside the collection "rules"
        optional = true
      }
      attribute "sees_outward" {
        type         = string
        computed     = true
        changes_with = ["a", "inner", "quoted"]
      }
      attribute "b" {
        type     = string
        optional = true
        in_body  = true # want: is nested
      }
    }
    attribute "sees_not_inward" {
      type         = string
      computed     = true
      changes_with = ["b"] # want: no attribute beside or around it
    }
    attribute "sent_back" {
      type     = string
      computed = true
      field    = "/inner/id" # want: set send_back = false
    }
  }
  attribute "a_set" {
    nesting  = "set"
    optional = true
    attribute "a" {
      type       = string
      optional   = true
      write_only = true # want: is write_only inside the set "a_set"
    }
    attribute "b" {
      type       = string
      optional   = true
      normalized = true # want: is normalized inside the set
    }
  }
  attribute "status" {
    nesting  = "single"
    computed = true
    attribute "a" { # want: can be set, but is inside "status", which cannot
      type     = string
      optional = true
    }
  }
  attribute "picked" {
    nesting  = "single"
    optional = true
    computed = true
    attribute "a" {
      type       = string
      optional   = true
      write_only = true # want: which is computed or has a default
    }
  }
  attribute "secret" {
    nesting    = "single"
    optional   = true
    write_only = true
    attribute "a" { # want: is computed or has a default inside "secret"
      type    = string
      default = "x"
    }
    attribute "b" {
      type       = string
      optional   = true
      write_only = true # want: which already is
    }
  }
  attribute "secrets" {
    nesting    = "set"
    optional   = true
    write_only = true # want: is a write_only set of objects
    attribute "a" {
      type     = string
      optional = true
    }
  }
}
