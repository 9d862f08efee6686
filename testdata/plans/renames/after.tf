resource "terraform_data" "orders" { input = { name = "orders", size = 10 } }

resource "terraform_data" "user" {
  for_each = toset(["ann", "bob"])
  input    = each.key
}

# No renames: either twin would fit, the number differs, and there is nothing to compare.
resource "terraform_data" "single" { input = "same" }
resource "terraform_data" "next_serial" { input = 9007199254740993 }
resource "terraform_data" "other_blank" {}
