resource "terraform_data" "first" { input = "1" }
resource "terraform_data" "second" { triggers_replace = 1 }
