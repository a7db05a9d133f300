variable "group_id" {
  type = string
}

resource "azurerm_application_insights_web_test" "main" {
  name                    = "demo-main"
  location                = "eastus"
  resource_group_name     = "demo"
  application_insights_id = "${var.group_id}/providers/Microsoft.Insights/components/demo"
  kind                    = "ping"
  geo_locations           = ["us-tx-sn1-azr"]
  configuration           = "<WebTest/>"
}
