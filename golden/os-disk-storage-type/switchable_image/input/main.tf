variable "image" {
  type    = string
  default = null
}

resource "azurerm_linux_virtual_machine_scale_set" "web" {
  name                = "web"
  resource_group_name = "apps"
  location            = "westeurope"
  admin_username      = "ops"
  sku                 = "Standard_F2s_v2"
  instances           = 2

  source_image_id = var.image

  dynamic "source_image_reference" {
    for_each = var.image == null ? [1] : []
    content {
      publisher = "Canonical"
      offer     = "ubuntu-24_04-lts"
      sku       = "server"
      version   = "latest"
    }
  }

  os_disk {
    caching              = "ReadOnly"
    storage_account_type = "Standard_LRS"
  }

  network_interface {
    name = "nic"

    ip_configuration {
      name = "ip"
    }
  }
}
