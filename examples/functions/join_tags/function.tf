resource "custom_item" "app" {
  name = "app"
  tags = provider::custom::join_tags(["prod", " eu ", ""]) # "prod,eu"
}
