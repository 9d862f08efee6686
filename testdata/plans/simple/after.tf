resource "terraform_data" "a" { input = 2 }
resource "terraform_data" "b" { triggers_replace = 2 }
