kind "a" {
  path = "/a"
  read { from_list = true } # want: needs a list block
}

kind "b" {
  path = "/b"
  list {}
  read {
    from_list = true # want: cannot go with path
    path      = "/b/{id}"
  }
}

kind "c" {
  path        = "/teams/{team}/c"
  object_path = "/c/{id}"
  list {}
  read { from_list = true } # want: needs {team} for the list, which object_path lacks
  attribute "team" {
    type     = string
    required = true
  }
}

kind "d" {
  path   = "/d"
  unique = "name"
  list {
    items        = "data"
    filter       = "q"
    filter_value = "eq.{nmae}" # want: has no {name}
    page_param   = "page"
    cursor_field = "next" # want: cannot go with page_param
  }
  attribute "name" {
    type     = string
    required = true
  }
}

kind "e" {
  path = "/e"
  list { filter_value = "eq.{name}" } # want: needs filter
}
