# A saved plan holds every variable that is not ephemeral.
variable "password" {
  type      = string
  sensitive = true
  ephemeral = true
}

resource "custom_item" "account" {
  name              = "account"
  secret_wo         = var.password
  secret_wo_version = 1
}
