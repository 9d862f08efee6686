resource "terraform_data" "key" {
  for_each         = toset(["a|b `c` <img src=x> @all", "line\n# two \u001b[2J", "*.example.com", "api.example.com", "x,y"])
  triggers_replace = "old"
}

resource "terraform_data" "old" {
  for_each = toset(["```\n$${x} \u202e"])
  input    = "renamed"
}
