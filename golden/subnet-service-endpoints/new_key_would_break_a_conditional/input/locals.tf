locals {
  group = "app"
}
