import {
  to       = custom_item.by_identity
  identity = { id = "abc-123-def" }
}
