api {
  token_header = "X-Api-Key"
  token_prefix = ""
}

defaults {
  headers = { X-Version = "2" }
}

kind "rule" {
  path     = "/walls/{wall}"
  identity = ["wall", "name"]

  list {
    items      = "rules"
    write_back = "PUT"
  }

  attribute "wall" {
    type     = string
    required = true
  }
  attribute "name" {
    type     = string
    required = true
  }
  attribute "note" {
    type     = string
    required = true
    to_api   = base64encode(value)
    from_api = base64decode(value)
  }
}

kind "database" {
  path = "/databases"

  wait {
    path       = "/jobs/{task}"
    task_field = "job"
    field      = "state"
    ready      = "done"
    id_field   = "database_id"
  }
}

kind "bucket" {
  path = "/buckets"

  read { lag = "100ms" }
}
