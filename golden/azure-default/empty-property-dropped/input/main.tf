resource "azurerm_logic_app_action_custom" "main" {
  name = "shop"
  body = jsonencode({ type = "Http", runAfter = {}, inputs = { a = 1 } })
}
