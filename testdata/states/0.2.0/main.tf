resource "custom_rule" "ssh" {
  wall = "edge"
  name = "ssh"
  note = "open"
}

# Its task outlived the apply.
resource "custom_database" "unfinished" {
  timeouts = { create = "1s" }
}

# No read found it after its create.
resource "custom_bucket" "unseen" {}
