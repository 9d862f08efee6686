# Two models of Django REST framework 3.14, from the app in scripts/servers/bookshop. The provider's
# api_url ends in /api.
#
# Paths end in a slash, or Django answers with a redirect.

api {
  token_prefix = "Token "
}

defaults {
  update { method = "PATCH" }

  list {
    items        = "results"
    cursor_field = "next"
    whole        = true
  }
}

# A ModelSerializer.
kind "author" {
  description = "An author. Destroying one takes the author's books along."
  path        = "/authors/"
  unique      = "name"

  list {}

  attribute "name" {
    type     = string
    required = true
    max      = 100
  }
  attribute "bio" {
    type       = string
    optional   = true
    unset      = "zero" # blank=True without null=True
    normalized = true   # spaces and line breaks at its ends are trimmed
  }
  attribute "born" {
    type     = string
    optional = true
    pattern  = "^\\d{4}-\\d\\d-\\d\\d$"
  }
  attribute "created" {
    type     = string
    computed = true
  }
}

# A HyperlinkedModelSerializer, which gives a URL in place of every id.
kind "book" {
  description = "A book. Its id is its URL."
  path        = "/books/"
  object_path = "{+id}"
  id_field    = "url"

  list {}

  attribute "author_id" {
    type     = string
    required = true
    field    = "author"
    to_api   = "/api/authors/${value}/"
    from_api = basename(value)
  }
  attribute "title" {
    type     = string
    required = true
    max      = 200
  }
  attribute "status" {
    type    = string
    default = "draft"
    one_of  = ["draft", "published"]
  }
  attribute "price" {
    type     = number
    optional = true
    from_api = tonumber(value) # 9.5 comes back as "9.50"
  }
  attribute "updated" {
    type              = string
    computed          = true
    changes_on_update = true
  }
}
