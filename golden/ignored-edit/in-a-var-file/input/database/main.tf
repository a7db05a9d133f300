variable "size_gb" {
  type = number
}

resource "azurerm_mysql_flexible_server" "main" {
  name = "shop"
  zone = "1"

  storage {
    size_gb = var.size_gb
  }

  lifecycle {
    ignore_changes = [zone, storage[0].size_gb]
  }
}
