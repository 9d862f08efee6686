resource "terraform_data" "network" { triggers_replace = "10.0" }

resource "terraform_data" "subnet" {
  for_each         = toset(["a", "b\"<i>"])
  triggers_replace = { network = terraform_data.network.id }
}

locals { subnet = terraform_data.subnet["a"].id }
resource "terraform_data" "database" { triggers_replace = local.subnet }

module "child" {
  source = "./child"
  parent = terraform_data.database.id
}

resource "terraform_data" "migration" {
  lifecycle { replace_triggered_by = [terraform_data.database] }
}

resource "terraform_data" "route" { triggers_replace = terraform_data.network.triggers_replace }
resource "terraform_data" "alarm" { input = terraform_data.database.id }
resource "terraform_data" "later" { depends_on = [terraform_data.alarm] }
resource "terraform_data" "apart" {}

# Each of these depends on a replacement, and has a reason of its own.
resource "terraform_data" "both" { triggers_replace = [terraform_data.network.id, "10.0"] }

resource "terraform_data" "clock" {
  triggers_replace = uuid()
  input            = terraform_data.network.id
}

resource "terraform_data" "setting" { input = "10.0" }

resource "terraform_data" "reader" {
  triggers_replace = terraform_data.setting.output
  depends_on       = [terraform_data.network]
}
