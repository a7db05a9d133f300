variable "image" {
  type = string
}

resource "azurerm_linux_virtual_machine_scale_set" "web" {
  name                = "web"
  resource_group_name = "apps"
  location            = "westeurope"
  admin_username      = "ops"
  sku                 = "Standard_F2s_v2"
  instances           = 2

  source_image_id = var.image

  os_disk {
    caching              = "ReadOnly"
    storage_account_type = "Standard_LRS"
    diff_disk_settings {
      option = "Local"
    }
  }

  network_interface {
    name = "nic"

    ip_configuration {
      name = "ip"
    }
  }
}
