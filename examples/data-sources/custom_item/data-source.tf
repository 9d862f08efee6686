data "custom_item" "by_id" {
  id = "abc-123-def"
}

data "custom_item" "by_name" {
  name = "billing"
}

output "billing_id" {
  value = data.custom_item.by_name.id
}
