resource "terraform_data" "database" { triggers_replace = "subnet-a" }
resource "terraform_data" "serial" { triggers_replace = 9007199254740992 }
resource "terraform_data" "web" { triggers_replace = { image = "v1" } }
resource "terraform_data" "follower" { triggers_replace = terraform_data.database.id }
resource "terraform_data" "tainted" {}
resource "terraform_data" "requested" {}
resource "terraform_data" "version" { input = 1 }
resource "terraform_data" "triggered" {}
resource "terraform_data" "removed" {}
resource "terraform_data" "counted" { count = 2 }
resource "terraform_data" "keyed" { for_each = toset(["kept", "gone"]) }
resource "terraform_data" "repeated" {}
resource "terraform_data" "old_home" { input = "moved" }
resource "terraform_data" "old_cache" { triggers_replace = "small" }
resource "terraform_data" "lost" {}

module "app" {
  source   = "./app"
  for_each = toset(["eu.west", "us"])
}
