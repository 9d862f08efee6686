resource "terraform_data" "whole" { triggers_replace = sensitive("hunter2-old") }
resource "terraform_data" "part" { triggers_replace = { user = "ann", password = sensitive("hunter2-part") } }
resource "terraform_data" "becomes" { triggers_replace = "hunter2-plain" }
resource "terraform_data" "ceases" { triggers_replace = sensitive(4242421) }
resource "terraform_data" "keys" { triggers_replace = sensitive({ hunter2-key = 1 }) }
resource "terraform_data" "old_name" { input = sensitive("hunter2-renamed") }

resource "terraform_data" "source" { input = sensitive("hunter2-echoed") }
resource "terraform_data" "echo" { triggers_replace = "nothing yet" }
