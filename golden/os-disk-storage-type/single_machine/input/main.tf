resource "azurerm_linux_virtual_machine" "web" {
  name                  = "web"
  resource_group_name   = "apps"
  location              = "westeurope"
  admin_username        = "ops"
  size                  = "Standard_F2s_v2"
  network_interface_ids = []

  source_image_reference {
    publisher = "Canonical"
    offer     = "ubuntu-24_04-lts"
    sku       = "server"
    version   = "latest"
  }

  os_disk {
    caching              = "ReadOnly"
    storage_account_type = "Standard_LRS"
  }
}
