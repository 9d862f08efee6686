terraform {
  required_providers {
    custom = { source = "local/custom" }
  }
}

variable "script" {
  default = "init v1"
}

variable "tags" {
  default = "private"
}

resource "custom_item" "network" {
  name = "network"
  tags = var.tags
}

resource "custom_item" "database" {
  name           = "database"
  parent_id      = custom_item.network.id
  startup_script = var.script # forces replacement
}
