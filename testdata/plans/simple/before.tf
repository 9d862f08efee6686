resource "terraform_data" "a" { input = 1 }
resource "terraform_data" "b" { triggers_replace = 1 }
