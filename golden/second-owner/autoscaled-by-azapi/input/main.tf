resource "azurerm_monitor_autoscale_setting" "main" {
  name = "scale"
  target_resource_id = azapi_resource.main.id
}


resource "azapi_resource" "main" {
  name = "shop"
  type = "Microsoft.SignalRService/signalR@2024-03-01"
  body = {
    sku = {
      name = "Premium_P1"
      capacity = 1
    }
  }
}
