variable "parent" {}

resource "terraform_data" "app" { triggers_replace = "on ${var.parent}" }
