resource "terraform_data" "server" {
  provisioner "local-exec" { command = "true" }
}
