# Users and groups of JupyterHub 5. The provider's api_url ends in /hub/api.

kind "user" {
  description = "A user. Another name makes another user."
  path        = "/users"
  object_path = "/users/{name}"
  unique      = "name"

  create { path = "/users/{name}" }
  update { method = "PATCH" }

  # Without this header a list ends after 200 entries, with no sign that there are more.
  list {
    headers      = { Accept = "application/jupyterhub-pagination+json" }
    items        = "items"
    cursor_field = "/_pagination/next/url"
    whole        = true
  }

  attribute "name" {
    type     = string
    required = true
  }
  attribute "admin" {
    type    = bool
    default = false
  }
  attribute "created" {
    type     = string
    computed = true
  }
}

kind "group" {
  description = "A group. Its users are in `custom_membership`."
  path        = "/groups"
  object_path = "/groups/{name}"
  unique      = "name"

  create { path = "/groups/{name}" }
  update {
    path = "/groups/{name}/properties"
    body = object.properties
  }

  list {
    headers      = { Accept = "application/jupyterhub-pagination+json" }
    items        = "items"
    cursor_field = "/_pagination/next/url"
    whole        = true
  }

  attribute "name" {
    type     = string
    required = true
  }
  attribute "properties" {
    description = "Any JSON object, for spawners to read."
    type        = any
    optional    = true
    exact       = true
    unset       = "zero"
    sent_on     = ["update"] # a create refuses them, so an update follows it
  }
}

# A membership is only a name in the group's "users".
kind "membership" {
  description = "Puts one user into a group, and leaves its other users alone."
  path        = "/groups/{group}/users"
  identity    = ["group", "user"]

  list {
    path  = "/groups/{group}"
    items = "users"
  }
  read { from_list = true }
  create { body = { users = [self.user] } }
  delete { body = { users = [self.user] } }

  attribute "group" {
    type     = string
    required = true
  }
  attribute "user" {
    type     = string
    required = true
  }
}
