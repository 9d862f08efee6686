removed {
  from = terraform_data.kept
  lifecycle { destroy = false }
}

resource "terraform_data" "new" { input = "same" }
