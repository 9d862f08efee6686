resource "terraform_data" "optional" {}
