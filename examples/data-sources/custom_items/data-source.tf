data "custom_items" "all" {}

output "ids_by_name" {
  value = { for item in data.custom_items.all.items : item.name => item.id }
}
