resource "terraform_data" "database" { triggers_replace = "subnet-b" }

# The two numbers are the same float64.
resource "terraform_data" "serial" { triggers_replace = 9007199254740993 }

resource "terraform_data" "web" {
  triggers_replace = { image = "v2" }
  lifecycle { create_before_destroy = true }
  provisioner "local-exec" { command = "true" }
}

resource "terraform_data" "follower" { triggers_replace = terraform_data.database.id }
resource "terraform_data" "tainted" {}
resource "terraform_data" "requested" {}
resource "terraform_data" "version" { input = 2 }

resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [terraform_data.version] }
}

resource "terraform_data" "counted" { count = 1 }
resource "terraform_data" "keyed" { for_each = toset(["kept"]) }
resource "terraform_data" "repeated" { for_each = toset(["a"]) }
resource "terraform_data" "fleet" { count = 6 }

resource "terraform_data" "new_home" { input = "moved" }
moved {
  from = terraform_data.old_home
  to   = terraform_data.new_home
}

resource "terraform_data" "new_cache" { triggers_replace = "large" }
moved {
  from = terraform_data.old_cache
  to   = terraform_data.new_cache
}

moved {
  from = terraform_data.lost
  to   = terraform_data.nowhere
}

resource "terraform_data" "imported" {}
import {
  to = terraform_data.imported
  id = "abc"
}

resource "terraform_data" "imported_and_replaced" { triggers_replace = "new" }
import {
  to = terraform_data.imported_and_replaced
  id = "def"
}

module "app" {
  source   = "./app"
  for_each = toset(["us", "ap[1].\"south\""])
}

output "database" { value = terraform_data.database.id }
