module "inner" {
  source = "../service"
  name   = "nested"
}
