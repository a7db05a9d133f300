variable "inflate" {
  type = bool
}

resource "azurerm_eventhub_namespace" "main" {
  name                 = "main"
  auto_inflate_enabled = var.inflate
  capacity             = 2
}
