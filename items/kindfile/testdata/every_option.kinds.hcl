kind "server" {
  description      = <<-TEXT
    Två
    lines
  TEXT
  plural           = "fleet"
  path             = "/v1/{zone}/servers?api-version=2"
  id_field         = "/meta/uid"
  envelope         = "server"
  request_envelope = "/data/server"
  unique           = "name"
  revision         = "etag"
  identity_version = 2
  create {
    id_field     = "serverId"
    content_type = "application/vnd.api+json"
  }
  read { path = "/v1/{zone}/servers/{id}?view=full" }
  update {
    method          = "PATCH"
    send_id         = true
    keep_undeclared = false
    content_type    = "application/merge-patch+json"
  }
  delete {
    method = "POST"
    path   = "/v1/{zone}/{name}:delete"
  }
  list {
    items       = "servers"
    omits_empty = true
    filter      = "name"
    whole       = true
    page_param  = "page"
    first_page  = 0
    limit_param = "size"
    limit       = 50
  }
  gone {
    status = [400, 403]
    field  = "/error/code"
    value  = 1004
  }
  wait {
    path        = "/v1/{zone}/jobs/{task}"
    task_field  = "job"
    field       = "state"
    ready       = true
    failed      = ["error", -1, 7e6]
    error_field = "/error/message"
    id_field    = "target"
  }
  attribute "zone" {
    type     = string
    required = true
    in_body  = true
  }
  attribute "name" {
    type       = string
    required   = true
    pattern    = "^[a-z]+$"
    field      = "display.name"
    read_field = "/identity/name"
  }
  attribute "etag" {
    type      = string
    computed  = true
    send_back = true
  }
  attribute "quota" {
    type    = number
    default = 9223372036854775809
    one_of  = [0.1, 9223372036854775809]
    min     = -0.5
  }
  attribute "password" {
    type               = string
    optional           = true
    write_only         = true
    forces_replacement = true
  }
  attribute "image" {
    type      = string
    optional  = true
    readable  = false
    sensitive = true
    unset     = "zero"
  }
  attribute "url" {
    type         = string
    computed     = true
    changes_with = "name"
  }
  attribute "extra" {
    type    = any
    default = { a = [1, "b", null] }
  }
  attribute "deletion_protection" {
    type     = bool
    optional = true
  }
  attribute "disks" {
    nesting = "list"
    default = [{ size = 10 }]
    attribute "size" {
      type       = number
      required   = true
      normalized = true
    }
    attribute "labels" {
      type     = map(string)
      optional = true
    }
    attribute "id" {
      type     = string
      computed = true
    }
    attribute "used" {
      type              = number
      computed          = true
      changes_on_update = true
      send_back         = false
    }
  }
}
