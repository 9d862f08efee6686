variable "release" {
  type    = string
  default = "1.0"
}

resource "custom_hook" "register" {
  on_create = {
    path = "/items"
    body = { name = "release-${var.release}" }
  }
}

resource "custom_hook" "deregister" {
  triggers   = { registration = custom_hook.register.id }
  on_failure = "continue"

  on_destroy = {
    method = "DELETE"
    path   = "/items/${nonsensitive(jsondecode(custom_hook.register.response).id)}"
  }
}
