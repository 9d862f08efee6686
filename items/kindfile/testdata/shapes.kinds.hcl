api {
  url          = "https://api.acme.example/v1"
  description  = "Acme."
  token_header = "X-Api-Key"
  token_prefix = ""

  login {
    method       = "PUT"
    path         = "/login/{username}"
    content_type = "application/x-www-form-urlencoded"
    body         = { name = username, password = password }
    token_field  = "token"
    expired_when = status == 403
    csrf {
      cookie = "csrf"
      header = "X-CSRF"
    }
  }
}

defaults {
  headers  = { Accept-Version = 2 }
  query    = { v = 1 }
  id_field = "uid"
  envelope = "data"

  update { method = "PATCH" }
  delete { query = { force = true } }
  list {
    items      = "results"
    page_param = "page"
    filter     = "name"
  }
  gone { when = status == 400 && strcontains(text, "unknown") }
  retry {
    when    = status == 409
    timeout = "1m"
  }
}

kind "plain" {
  path = "/plain"
}

kind "frozen" {
  path = "/frozen"
  update { skip = true }
  delete { query = { purge = self.purge } }

  attribute "purge" {
    type     = bool
    optional = true
    sent_on  = []
  }
}

kind "record" {
  path     = "/zones/{zone}"
  identity = ["zone", "name"]
  lock     = "zone {zone}"

  list { items = "rrsets" }
  read { from_list = true }
  create {
    method = "PATCH"
    body   = { rrsets = [merge(object, { changetype = "REPLACE" })] }
  }
  update {
    replaces = true
    body     = { rrsets = [merge(object, { changetype = "REPLACE" })] }
  }
  delete {
    method = "PATCH"
    body   = { rrsets = [{ name = self.name, changetype = "DELETE" }] }
  }

  attribute "zone" {
    type     = string
    required = true
  }
  attribute "name" {
    type     = string
    required = true
  }
}

kind "member" {
  path     = "/groups/{group}"
  identity = ["group", "user"]

  list { write_back = "PUT" }
  create { body = self.user }

  attribute "group" {
    type     = string
    required = true
  }
  attribute "user" {
    type     = string
    required = true
  }
}

kind "key" {
  path        = "/keys"
  object_path = "{+id}"
  etag        = true
  headers     = { Own = "yes" }
  query       = null
  envelope    = ""

  create { envelope = "" }
  read { lag = "30s" }
  update {
    path         = "{+id}/edit"
    changed_only = true
    id_field     = "next_id"
  }
  delete { skip = true }
  list {
    method           = "LIST"
    body             = { after = cursor }
    cursor_from_last = "id"
    more_field       = "has_more"
    empty_when       = status == 404
  }

  attribute "value" {
    type       = string
    required   = true
    to_api     = base64encode(value)
    from_api   = base64decode(value)
    example    = "x"
    references = "record.name"
  }
}

kind "settings" {
  path          = "/settings"
  always_exists = true
}

kind "resettable" {
  path          = "/limits"
  always_exists = true
  delete {}
}

kind "server" {
  path = "/servers"
  create { query = { a = self.in_create_query, b = self.in_update_query } }
  update { query = { b = self.in_update_query } }
  delete { query = { c = self.in_delete_query } }

  attribute "create_only" {
    type     = string
    optional = true
    sent_on  = ["create"]
  }
  attribute "update_only" {
    type     = string
    optional = true
    sent_on  = ["update"]
  }
  attribute "in_create_query" {
    type     = string
    optional = true
    sent_on  = []
  }
  attribute "in_update_query" {
    type     = string
    optional = true
    sent_on  = []
  }
  attribute "in_delete_query" {
    type     = bool
    optional = true
    sent_on  = []
  }
  attribute "disk" {
    nesting  = "single"
    optional = true
    attribute "image" {
      type     = string
      required = true
      sent_on  = ["create"]
    }
  }
}
