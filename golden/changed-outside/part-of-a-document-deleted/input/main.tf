resource "azurerm_logic_app_action_custom" "main" {
  name = "shop"
  body = jsonencode({ type = "Http", inputs = { a = 1, retry = { count = 3 } } })
}
