# Planning stops at the error, before it finds that the second resource must be replaced.
resource "terraform_data" "first" { input = "one" }
resource "terraform_data" "second" { triggers_replace = tonumber(terraform_data.first.input) }
