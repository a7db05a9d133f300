module "app" {
  source = "../module"
}
