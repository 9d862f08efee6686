resource "terraform_data" "optional" {
  lifecycle { enabled = false }
}
