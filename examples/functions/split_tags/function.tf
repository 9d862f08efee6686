output "tags" {
  value = provider::custom::split_tags("prod, eu,,") # ["prod", "eu"]
}
