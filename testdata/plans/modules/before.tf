module "old" {
  source = "./service"
  name   = "shop"
}

module "region" {
  source   = "./service"
  for_each = toset(["eu", "us"])
  name     = each.key
}

module "single" {
  source = "./service"
  name   = "counted"
}

module "outer" {
  source = "./outer"
}

module "small" {
  source = "./service"
  name   = "grows"
}

module "blue" {
  source = "./service"
  name   = "blue"
}
