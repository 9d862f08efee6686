variable "name" {}

resource "terraform_data" "database" { input = var.name }

resource "terraform_data" "policy" { input = "the same everywhere" }
resource "terraform_data" "link" { input = terraform_data.database.id }

resource "terraform_data" "added" {}
