provider "azurerm" {
  features {}
}

module "app" {
  source = "../.."

  container = { image = "appsvc/staticsite:latest" }
}
