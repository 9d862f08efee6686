ephemeral "custom_item" "tenant" {
  name = "billing"
}

provider "custom" {}

provider "custom" {
  alias   = "tenant"
  headers = { X-Tenant = ephemeral.custom_item.tenant.id }
}

resource "custom_item" "invoice" {
  provider = custom.tenant
  name     = "invoice"
}
