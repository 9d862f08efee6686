variable "script" {
  default = "init v1"
}

resource "custom_item" "network" {
  name = "network"
}

resource "custom_item" "database" {
  name           = "database"
  parent_id      = custom_item.network.id
  startup_script = var.script # forces replacement
}
