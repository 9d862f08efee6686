list "custom_item" "all" {
  provider = custom
  limit    = 1000
}
