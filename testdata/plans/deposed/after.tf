# Applying this fails halfway, which leaves the old object deposed and the new one tainted.
resource "terraform_data" "server" {
  triggers_replace = 2
  lifecycle { create_before_destroy = true }
  provisioner "local-exec" { command = "false" }
}
