module "new" {
  source = "./service"
  name   = "shop"
}

module "zone" {
  source   = "./service"
  for_each = toset(["eu", "us"])
  name     = each.key
}

module "single" {
  source   = "./service"
  for_each = toset(["main"])
  name     = "counted"
}

module "wrapper" {
  source = "./outer"
}

module "large" {
  source = "./bigger"
  name   = "grows"
}

# No rename: its database is another.
module "green" {
  source = "./service"
  name   = "green"
}
