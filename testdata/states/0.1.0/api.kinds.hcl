kind "note" {
  path     = "/items"
  unique   = "name"
  revision = "revision"

  list {
    items        = "items"
    filter       = "name"
    whole        = true
    cursor_param = "cursor"
    cursor_field = "next_cursor"
  }

  attribute "name" {
    type     = string
    required = true
  }
  attribute "text" {
    type     = string
    optional = true
    default  = "Hello"
    field    = "description"
  }
  attribute "passcode" {
    type      = string
    optional  = true
    sensitive = true
    readable  = false
    field     = "secret"
  }
  attribute "about" {
    nesting  = "single"
    optional = true
    field    = "links"

    attribute "subject" {
      type     = string
      required = true
    }
  }
  attribute "revision" {
    type     = number
    computed = true
  }
}
