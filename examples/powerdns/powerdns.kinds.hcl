# Zones and record sets of PowerDNS 4.7. The provider's api_url ends in /api/v1/servers/localhost.
#
# PowerDNS wants a final dot on every name, and stores it in lower case: hence pattern and normalized.

api {
  token_header = "X-API-Key"
  token_prefix = ""
}

kind "zone" {
  description = "A zone. Destroying it takes all its records along."
  path        = "/zones"
  unique      = "name"

  # Without this, every read would fetch all records of the zone.
  read { query = { rrsets = false } }

  # This PUT keeps what it is not sent, so nothing needs to be read and sent back.
  update { keep_undeclared = false }

  list {
    filter = "zone"
    whole  = true
  }

  attribute "name" {
    type               = string
    required           = true
    pattern            = "\\.$"
    normalized         = true
    forces_replacement = true
  }
  attribute "kind" {
    type    = string
    default = "Native"
    one_of  = ["Native", "Master", "Slave"]
  }
  attribute "masters" {
    description = "The addresses that a zone of the kind `Slave` is copied from."
    type        = set(string)
    optional    = true
    unset       = "zero"
  }
  attribute "account" {
    description = "Free text, such as the zone's owner."
    type        = string
    optional    = true
    unset       = "zero" # null is ignored
  }
}

# A record set has no route of its own. It is read from its zone, and written by a PATCH of the zone.
kind "record_set" {
  description = "All records of one name and type."
  path        = "/zones/{zone}"
  identity    = ["zone", "name", "type"]
  lock        = "zone {zone}" # every write raises the zone's serial

  list { items = "rrsets" }
  read { from_list = true }

  create {
    method = "PATCH"
    body   = { rrsets = [merge(object, { changetype = "REPLACE" })] }
  }
  update {
    method          = "PATCH"
    replaces        = true
    keep_undeclared = false
    body            = { rrsets = [merge(object, { changetype = "REPLACE" })] }
  }
  delete {
    method = "PATCH"
    body   = { rrsets = [{ name = self.name, type = self.type, changetype = "DELETE" }] }
  }

  attribute "zone" {
    description = "The zone's id."
    type        = string
    required    = true
  }
  attribute "name" {
    type       = string
    required   = true
    pattern    = "\\.$"
    normalized = true
  }
  attribute "type" {
    type     = string
    required = true
    pattern  = "^[A-Z0-9]+$"
    example  = "A"
  }
  attribute "ttl" {
    type    = number
    default = 3600
    min     = 0
  }
  attribute "records" {
    description = "Each as in a zone file. One that somebody disables counts as missing."
    type        = set(string)
    required    = true
    example     = ["192.0.2.1", "192.0.2.2"]
    min         = 1    # a record set without records is a deleted one
    normalized  = true # "2001:DB8:0::1" comes back as "2001:db8::1"
    to_api      = [for content in value : { content = content, disabled = false }]
    from_api    = [for record in value : record.content if !record.disabled]
  }
  attribute "comments" {
    type     = set(string)
    optional = true
    unset    = "zero" # comments that are not sent are kept
    to_api   = [for content in value : { content = content, account = "" }]
    from_api = [for comment in value : comment.content]
  }
}
