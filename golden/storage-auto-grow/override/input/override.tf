resource "azurerm_postgresql_flexible_server" "main" {
  auto_grow_enabled = true
  lifecycle {
    ignore_changes = [zone]
  }
}
