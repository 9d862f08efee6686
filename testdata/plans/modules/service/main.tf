variable "name" {}

resource "terraform_data" "database" { input = var.name }

# These two would match in every instance of the module, if they were compared one by one.
resource "terraform_data" "policy" { input = "the same everywhere" }
resource "terraform_data" "link" { input = terraform_data.database.id }
