# Two collections of json-server 0.17: teams, and the services that belong to them.
# The server gives numeric ids, stores whatever it is sent, and pages with Link headers.

kind "team" {
  description = "A team that owns services."
  path        = "/teams"
  unique      = "name"

  # The server sends Link headers only once it is asked for a page.
  list {
    filter      = "name"
    whole       = true
    page_param  = "_page"
    limit_param = "_limit"
    limit       = 20
  }

  attribute "name" {
    type     = string
    required = true
  }
  attribute "description" {
    type     = string
    optional = true
  }
  attribute "tier" {
    type    = string
    default = "standard"
    one_of  = ["standard", "premium"]
  }
  attribute "region" {
    type               = string
    optional           = true
    forces_replacement = true
  }
  attribute "members" {
    type     = set(string)
    optional = true
  }
  attribute "budget" {
    type     = number
    optional = true
    min      = 0
  }
}

kind "service" {
  description = "A service of one team."
  # Services are created and listed under their team, but each has an address of its own.
  path        = "/teams/{team_id}/services"
  object_path = "/services/{id}"
  unique      = "name"

  update { method = "PATCH" }

  list {
    filter      = "name"
    whole       = true
    page_param  = "_page"
    limit_param = "_limit"
    limit       = 20
  }

  attribute "team_id" {
    type     = string
    required = true
    field    = "teamId"
  }
  attribute "name" {
    type     = string
    required = true
    pattern  = "^[a-z][a-z0-9-]*$"
  }
  attribute "replicas" {
    type    = number
    default = 1
    min     = 0
    max     = 100
  }
  attribute "health_check" {
    nesting  = "single"
    optional = true
    field    = "healthCheck"

    attribute "path" {
      type     = string
      required = true
    }
    attribute "interval_seconds" {
      type    = number
      default = 30
      field   = "intervalSeconds"
    }
  }
}
