resource "custom_item" "shared" {
  name           = "shared-settings"
  description    = "Now managed here"
  adopt_existing = true
}
