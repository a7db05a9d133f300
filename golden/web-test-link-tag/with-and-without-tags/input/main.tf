resource "azurerm_application_insights" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
  application_type    = "web"
}

resource "azurerm_application_insights_web_test" "main" {
  name                    = "demo-main"
  location                = "eastus"
  resource_group_name     = "demo"
  application_insights_id = azurerm_application_insights.main.id
  kind                    = "ping"
  geo_locations           = ["us-tx-sn1-azr"]
  configuration           = "<WebTest/>"
}

resource "azurerm_application_insights_web_test" "tagged" {
  name                    = "demo-tagged"
  location                = "eastus"
  resource_group_name     = "demo"
  application_insights_id = azurerm_application_insights.main.id
  kind                    = "ping"
  geo_locations           = ["us-tx-sn1-azr"]
  configuration           = "<WebTest/>"
  tags                    = { team = "web" }
}
