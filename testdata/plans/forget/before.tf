resource "terraform_data" "kept" { input = "same" }
