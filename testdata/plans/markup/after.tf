resource "terraform_data" "key" {
  for_each         = toset(["a|b `c` <img src=x> @all", "line\n# two \u001b[2J", "*.example.com", "api.example.com", "x,y"])
  triggers_replace = "``</details>\r\n::error::\u001b[0m\u009b\u202e[x](y)"
}

resource "terraform_data" "new" { input = "renamed" }
