variable "password" {
  default   = "hunter2-new"
  sensitive = true
}

resource "terraform_data" "whole" { triggers_replace = var.password }
resource "terraform_data" "part" { triggers_replace = { user = "bob", password = sensitive("hunter2-part") } }
resource "terraform_data" "becomes" { triggers_replace = sensitive("hunter2-hidden") }
resource "terraform_data" "ceases" { triggers_replace = 4242422 }
resource "terraform_data" "keys" { triggers_replace = sensitive({ hunter2-key = 2 }) }
resource "terraform_data" "new_name" { input = sensitive("hunter2-renamed") }

# terraform_data copies input to output, and the copy is not marked sensitive.
resource "terraform_data" "source" { input = sensitive("hunter2-echoed") }
resource "terraform_data" "echo" { triggers_replace = terraform_data.source.output }

output "password" {
  value     = var.password
  sensitive = true
}
