# Keys, roles and users of etcd 3.4, through its JSON gateway. The provider's api_url ends in /v3.
#
# Every request is a POST, and its body says which object is meant. Keys and values travel in base64.
# Replies leave out whatever is empty.

# Once authentication is enabled, give the provider basic_auth. Without that there is no login.
api {
  token_prefix = ""

  login {
    path        = "/auth/authenticate"
    body        = { name = username, password = password }
    token_field = "token"
  }
}

defaults {
  read { method = "POST" }
  update { method = "POST" }
  delete { method = "POST" }

  list {
    method      = "POST"
    omits_empty = true
  }

  # What is missing under /auth gets a 412, and so does a name that is taken.
  gone { when = status == 412 && strcontains(reply.error, "name not found") }

  # With authentication on, a request that overlaps a change of any user or role is refused.
  retry { when = strcontains(text, "revision of auth store is old") }
}

kind "key" {
  description = "A key and its value, both in plain text."
  path        = "/kv/put"
  identity    = ["key"]

  read {
    path     = "/kv/range"
    body     = { key = base64encode(self.key) }
    envelope = "/kvs/0"
  }
  gone { when = status == 200 && can(reply.header) && !can(reply.kvs) }

  update { replaces = true }
  delete {
    path = "/kv/deleterange"
    body = { key = base64encode(self.key) }
  }

  # A page starts just after the last key of the one before. The end "\u0000" means no end.
  list {
    path = "/kv/range"
    body = {
      key       = base64encode("${cursor == null ? "" : base64decode(cursor)}\u0000")
      range_end = base64encode("\u0000")
      limit     = 100
    }
    items            = "kvs"
    cursor_from_last = "key"
    more_field       = "more"
    whole            = true
  }

  attribute "key" {
    type     = string
    required = true
    to_api   = base64encode(value)
    from_api = base64decode(value)
  }
  attribute "value" {
    type     = string
    optional = true
    to_api   = base64encode(value)
    from_api = base64decode(value)
  }
}

kind "role" {
  description = "A role. What it may do is in `custom_permission`."
  path        = "/auth/role/add"
  identity    = ["name"]

  list {
    path  = "/auth/role/list"
    items = "roles"
  }
  read { from_list = true }
  update { skip = true }
  delete {
    path = "/auth/role/delete"
    body = { role = self.name }
  }

  attribute "name" {
    type     = string
    required = true
  }
}

kind "permission" {
  description = "A role's access to one key, or to the keys from `key` up to `range_end`."
  path        = "/auth/role/grant"
  identity    = ["role", "key", "range_end"]

  # A list knows only the attributes in its path. etcd ignores this query.
  list {
    path  = "/auth/role/get?role={role}"
    body  = { role = self.role }
    items = "perm"
  }
  read { from_list = true }

  create { body = { name = self.role, perm = object } }
  update {
    replaces = true
    body     = { name = self.role, perm = object }
  }
  delete {
    path = "/auth/role/revoke"
    body = { role = self.role, key = base64encode(self.key), range_end = base64encode(self.range_end) }
  }

  attribute "role" {
    type     = string
    required = true
    sent_on  = []
  }
  attribute "key" {
    type     = string
    required = true
    to_api   = base64encode(value)
    from_api = base64decode(value)
  }
  attribute "range_end" {
    type     = string
    default  = ""
    to_api   = base64encode(value)
    from_api = base64decode(value)
  }
  attribute "access" {
    description = "`WRITE` or `READWRITE`. Without it the role may only read."
    type        = string
    optional    = true
    one_of      = ["WRITE", "READWRITE"]
    field       = "permType"
  }
}

kind "user" {
  description = "A user. Raise `password_version` to send a new password."
  path        = "/auth/user/add"
  identity    = ["name"]

  list {
    path  = "/auth/user/list"
    items = "users"
  }
  read {
    path = "/auth/user/get"
    body = { name = self.name }
  }
  update { path = "/auth/user/changepw" }
  delete {
    path = "/auth/user/delete"
    body = { name = self.name }
  }

  attribute "name" {
    type     = string
    required = true
  }
  attribute "password" {
    type       = string
    required   = true
    sensitive  = true
    write_only = true
  }
}

kind "user_role" {
  description = "Gives a user a role."
  path        = "/auth/user/grant"
  identity    = ["user", "role"]

  list {
    path  = "/auth/user/get?name={user}"
    body  = { name = self.user }
    items = "roles"
  }
  read { from_list = true }
  update { skip = true }
  delete {
    path = "/auth/user/revoke"
    body = { name = self.user, role = self.role }
  }

  attribute "user" {
    type     = string
    required = true
  }
  attribute "role" {
    type     = string
    required = true
  }
}
