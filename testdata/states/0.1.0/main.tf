resource "custom_item" "network" {
  name        = "network"
  description = "10.0.0.0/16"
}

resource "custom_item" "database" {
  name_prefix         = "database-"
  parent_id           = custom_item.network.id
  startup_script      = "createdb shop"
  deletion_protection = true
}

# The API holds these tags as "eu,prod".
resource "custom_item" "app" {
  name  = "app"
  tags  = "prod, eu"
  links = { database = custom_item.database.id }
}

import {
  to = custom_item.imported
  id = "itm_imported"
}

resource "custom_item" "imported" {
  name        = "imported"
  description = ""
}

resource "custom_hook" "register" {
  triggers   = { app = custom_item.app.id }
  on_create  = { path = "/items", body = { name = "registration", links = { app = custom_item.app.id } } }
  on_destroy = { method = "DELETE", path = "/items/itm_lease" }
}

resource "custom_note" "welcome" {
  name     = "welcome"
  passcode = "open-sesame"
  about    = { subject = custom_item.network.id }
}

data "custom_item" "lease" {
  id = "itm_lease"
}
