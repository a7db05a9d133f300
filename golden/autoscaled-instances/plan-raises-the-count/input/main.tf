resource "azurerm_linux_virtual_machine_scale_set" "main" {
  name                            = "main"
  location                        = "eastus"
  resource_group_name             = "demo"
  sku                             = "Standard_F2s_v2"
  instances                       = 1
  admin_username                  = "lab"
  admin_password                  = "Made-up-1234"
  disable_password_authentication = false
  source_image_id                 = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Compute/images/base"
  network_interface {
    name    = "main"
    primary = true
    ip_configuration {
      name      = "main"
      primary   = true
      subnet_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Network/virtualNetworks/main/subnets/main"
    }
  }
  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }
}
