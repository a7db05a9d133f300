resource "azurerm_application_insights" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  application_type    = "web"
}

locals {
  link = { "hidden-link:${azurerm_application_insights.main.id}" = "Resource" }
}

resource "azurerm_application_insights_web_test" "main" {
  name                    = "demo-main"
  location                = "eastus"
  resource_group_name     = "demo"
  application_insights_id = azurerm_application_insights.main.id
  kind                    = "ping"
  geo_locations           = ["us-tx-sn1-azr"]
  configuration           = "<WebTest/>"
  tags                    = merge(local.link, { team = "web" })
}

resource "azurerm_application_insights_web_test" "ignored" {
  name                    = "demo-ignored"
  location                = "eastus"
  resource_group_name     = "demo"
  application_insights_id = azurerm_application_insights.main.id
  kind                    = "ping"
  geo_locations           = ["us-tx-sn1-azr"]
  configuration           = "<WebTest/>"
  lifecycle {
    ignore_changes = [tags]
  }
}
