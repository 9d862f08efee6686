# Organisations, repositories and labels of Gitea 1.25. The provider's api_url ends in /api/v1.
#
# Gitea ignores null, and clears a text with "": hence unset = "zero".

kind "organization" {
  description = "An organisation. Another name makes another organisation."
  path        = "/orgs"
  object_path = "/orgs/{name}"
  unique      = "name"

  # This PATCH wipes the texts that it is not sent, so all four of them are declared.
  update { method = "PATCH" }

  list {
    path        = "/user/orgs"
    whole       = true
    page_param  = "page"
    limit_param = "limit"
    limit       = 50
  }

  attribute "name" {
    type     = string
    required = true
    field    = "username"
  }
  attribute "full_name" {
    type     = string
    optional = true
    unset    = "zero"
  }
  attribute "description" {
    type     = string
    optional = true
    unset    = "zero"
  }
  attribute "website" {
    type     = string
    optional = true
    unset    = "zero"
  }
  attribute "location" {
    type     = string
    optional = true
    unset    = "zero"
  }
  attribute "visibility" {
    type    = string
    default = "public"
    one_of  = ["public", "limited", "private"]
  }
}

kind "repository" {
  description = "A repository of an organisation. It is renamed in place."
  plural      = "repositories"
  path        = "/orgs/{owner}/repos"
  # The name is no part of this address, so changing it is an update.
  object_path = "/repositories/{id}"
  unique      = "name"

  # Writes go by name. These paths are filled from the state, and so with the old name.
  update {
    method = "PATCH"
    path   = "/repos/{owner}/{name}"
  }
  delete { path = "/repos/{owner}/{name}" }

  list {
    whole       = true
    page_param  = "page"
    limit_param = "limit"
    limit       = 50
  }

  attribute "owner" {
    type       = string
    required   = true
    read_field = "/owner/login"
  }
  attribute "name" {
    type     = string
    required = true
  }
  attribute "description" {
    type     = string
    optional = true
    unset    = "zero"
  }
  attribute "private" {
    type    = bool
    default = false
  }
  attribute "auto_init" {
    description        = "Start with a commit that holds a README."
    type               = bool
    optional           = true
    forces_replacement = true
    readable           = false
  }
  attribute "has_wiki" {
    description = "Gitea ignores this on create, so `false` takes a second apply."
    type        = bool
    optional    = true
    computed    = true
  }
  attribute "clone_url" {
    type         = string
    computed     = true
    changes_with = ["name"]
  }
}

kind "label" {
  description = "A label for issues. Its path holds the repository's name, so a rename of the repository replaces it."
  path        = "/repos/{owner}/{repository}/labels"
  unique      = "name"

  update { method = "PATCH" }

  # This list has no Link header.
  list {
    whole       = true
    page_param  = "page"
    limit_param = "limit"
    limit       = 50
  }

  attribute "owner" {
    type     = string
    required = true
  }
  attribute "repository" {
    type     = string
    required = true
  }
  attribute "name" {
    type     = string
    required = true
  }
  attribute "color" {
    type       = string
    required   = true
    pattern    = "^#?([0-9A-Fa-f]{3}){1,2}$"
    normalized = true # "#FF0000" comes back as "ff0000"
  }
  attribute "description" {
    type     = string
    optional = true
    unset    = "zero"
  }
}
