resource "azurerm_automation_schedule" "main" {
  name = "shop"
  start_time = "2024-01-01T01:00:00Z"
}
