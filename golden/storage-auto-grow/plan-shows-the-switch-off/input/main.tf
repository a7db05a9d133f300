variable "grow" {
  type = bool
}

resource "azurerm_postgresql_flexible_server" "db" {
  name              = "db"
  auto_grow_enabled = var.grow
  storage_mb        = 32768
}
