kind "team" {
  path = "/teams"

  attribute "name" {
    type     = string
    required = true
  }
  attribute "region" {
    type               = string
    optional           = true
    forces_replacement = true
  }
  attribute "tags" {
    type     = list(string)
    optional = true
  }
}

kind "service" {
  path = "/services"

  attribute "name" {
    type     = string
    required = true
  }
  # Another team's id. "normalized" lets the API hold it as a number or as a string.
  attribute "owner" {
    type       = string
    required   = true
    normalized = true
  }
}
