terraform {
  required_version = ">= 1.14" # 1.13 would ignore the action without a word
}

variable "release" {
  type    = string
  default = "1.0"
}

action "custom_request" "announce" {
  config {
    path = "/items"
    body = { name = "release-${var.release}" }
  }
}

resource "custom_item" "app" {
  name        = "app"
  description = "Release ${var.release}"

  lifecycle {
    action_trigger {
      events  = [after_create, after_update]
      actions = [action.custom_request.announce]
    }
  }
}
