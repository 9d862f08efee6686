# The management API of RabbitMQ 3.10. The provider's api_url ends in /api.
#
# A PUT creates or replaces, and answers with no body. The provider looks before it sends one, so it
# overwrites nobody's object.

defaults {
  list { whole = true }
}

kind "vhost" {
  description = "A virtual host. Destroying it takes its queues and their messages along."
  path        = "/vhosts"
  object_path = "/vhosts/{name}"
  unique      = "name"

  create {
    method = "PUT"
    path   = "/vhosts/{name}"
  }
  list {}

  attribute "name" {
    type     = string
    required = true
  }
  attribute "description" {
    type     = string
    optional = true
    unset    = "zero"
  }
  attribute "tags" {
    type     = set(string)
    optional = true
    unset    = "zero"
  }
}

kind "user" {
  description = "A user. Raise `password_version` to send a new password."
  path        = "/users"
  object_path = "/users/{name}"
  unique      = "name"

  create {
    method = "PUT"
    path   = "/users/{name}"
  }
  # A read has password_hash, and RabbitMQ refuses that beside a password.
  update { keep_undeclared = false }
  list {}

  attribute "name" {
    type     = string
    required = true
  }
  attribute "password" {
    type        = string
    required    = true
    sensitive   = true
    write_only  = true
    always_send = true # a PUT without it erases the password
  }
  attribute "tags" {
    description = "Such as `management`, `monitoring` or `administrator`."
    type        = set(string)
    optional    = true
    unset       = "zero" # a PUT without them is refused
  }
}

kind "permission" {
  description = "What a user may do in a virtual host. Each right is a regular expression over names, and none by default."
  path        = "/permissions"
  object_path = "/permissions/{vhost}/{user}"

  create {
    method = "PUT"
    path   = "/permissions/{vhost}/{user}"
  }
  list {}

  attribute "vhost" {
    type     = string
    required = true
  }
  attribute "user" {
    type     = string
    required = true
  }
  attribute "configure" {
    type    = string
    default = ""
  }
  attribute "write" {
    type    = string
    default = ""
  }
  attribute "read" {
    type    = string
    default = ""
  }
}

kind "policy" {
  description = "Settings for the queues and exchanges whose names match a pattern."
  plural      = "policies"
  path        = "/policies/{vhost}"
  object_path = "/policies/{vhost}/{name}"
  unique      = "name"

  create {
    method = "PUT"
    path   = "/policies/{vhost}/{name}"
  }
  list {}

  attribute "vhost" {
    type     = string
    required = true
  }
  attribute "name" {
    type     = string
    required = true
  }
  attribute "pattern" {
    type     = string
    required = true
  }
  attribute "apply_to" {
    type    = string
    default = "all"
    one_of  = ["all", "queues", "exchanges"]
    field   = "apply-to"
  }
  attribute "priority" {
    type    = number
    default = 0
  }
  attribute "definition" {
    type     = any
    required = true
    exact    = true # a key that somebody adds is drift
  }
}

kind "queue" {
  description = "A queue. Any change replaces it, and its messages are lost."
  path        = "/queues/{vhost}"
  object_path = "/queues/{vhost}/{name}"
  unique      = "name"

  create {
    method = "PUT"
    path   = "/queues/{vhost}/{name}"
  }
  update { skip = true }
  list {}

  attribute "vhost" {
    type     = string
    required = true
  }
  attribute "name" {
    type     = string
    required = true
  }
  attribute "durable" {
    type    = bool
    default = true
  }
}

# RabbitMQ makes the id from the routing key and the arguments, and gives it in the Location header.
# A binding has no name to look for, so creating one that exists takes it over.
kind "binding" {
  description = "Routes messages from an exchange to a queue. Any change replaces it."
  path        = "/bindings/{vhost}/e/{exchange}/q/{queue}"
  id_field    = "properties_key"

  update { skip = true }
  list {}

  attribute "vhost" {
    type     = string
    required = true
  }
  attribute "exchange" {
    type       = string
    required   = true
    read_field = "source"
  }
  attribute "queue" {
    type       = string
    required   = true
    read_field = "destination"
  }
  attribute "routing_key" {
    type    = string
    default = ""
  }
  attribute "arguments" {
    type     = any
    optional = true
    exact    = true
  }
}
