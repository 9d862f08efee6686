# API keys and indexes of Meilisearch 1.5.

kind "api_key" {
  description = "A key that allows some actions on some indexes."
  path        = "/keys"
  id_field    = "uid"
  unique      = "name"

  # The server refuses an immutable field even if it is unchanged. A PATCH leaves out
  # whatever has forces_replacement.
  update { method = "PATCH" }

  list {
    items        = "results"
    whole        = true
    offset_param = "offset"
  }

  attribute "name" {
    type     = string
    required = true
  }
  attribute "description" {
    type     = string
    optional = true
  }
  attribute "actions" {
    type               = set(string)
    required           = true
    forces_replacement = true
    example            = ["search", "documents.get"]
  }
  attribute "indexes" {
    type               = set(string)
    required           = true
    forces_replacement = true
  }
  attribute "expires_at" {
    description        = "A date or an RFC 3339 time. Without it the key never expires."
    type               = string
    optional           = true
    forces_replacement = true
    field              = "expiresAt"
    unset              = "null" # a create without the field is refused
    normalized         = true   # 2040-01-01 comes back as 2040-01-01T00:00:00Z
  }
  attribute "key" {
    description = "The secret that clients send."
    type        = string
    computed    = true
    sensitive   = true
  }
  attribute "updated_at" {
    type              = string
    computed          = true
    changes_on_update = true
    field             = "updatedAt"
  }
}

kind "index" {
  description = "A collection of documents. Replacing it deletes them."
  plural      = "indexes"
  path        = "/indexes"
  object_path = "/indexes/{uid}"
  unique      = "uid"

  update { method = "PATCH" }

  # Every write answers 202 with a task, and only the task tells whether it worked.
  wait {
    path        = "/tasks/{task}"
    task_field  = "taskUid"
    field       = "status"
    ready       = "succeeded"
    failed      = ["failed", "canceled"]
    error_field = "/error/message"
  }

  list {
    items        = "results"
    whole        = true
    offset_param = "offset"
  }

  attribute "uid" {
    type     = string
    required = true
    pattern  = "^[A-Za-z0-9_-]+$"
  }
  # Computed, because the server infers it from the first documents and cannot clear it.
  attribute "primary_key" {
    description = "The field that identifies a document. It can change while the index is empty."
    type        = string
    optional    = true
    computed    = true
    field       = "primaryKey"
  }
  attribute "created_at" {
    type     = string
    computed = true
    field    = "createdAt"
  }
}
