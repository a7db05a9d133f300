resource "azurerm_data_factory_linked_custom_service" "main" {
  name = "shop"
  type = "Sftp"
  description = "Login of the shop"
  type_properties_json = "{}"
  parameters = { pin = "1234" }
}
