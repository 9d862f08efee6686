resource "terraform_data" "db" { input = { name = "orders", size = 10 } }

resource "terraform_data" "user" {
  count = 2
  input = ["ann", "bob"][count.index]
}

resource "terraform_data" "twin" {
  count = 2
  input = "same"
}

resource "terraform_data" "serial" { input = 9007199254740992 }
resource "terraform_data" "blank" {}
