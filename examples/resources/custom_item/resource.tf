resource "custom_item" "network" {
  name        = "network"
  description = "10.0.0.0/16"
  tags        = "prod,eu"
}

# A new parent or script replaces the database. The prefix lets the new one come first.
resource "custom_item" "database" {
  name_prefix    = "database-"
  parent_id      = custom_item.network.id
  startup_script = "createdb shop"

  lifecycle {
    create_before_destroy = true
  }
}

resource "custom_item" "app" {
  name  = "app"
  links = { database = custom_item.database.id }
}
