data "azurerm_shared_image" "agent" {
  name                = "build-agent"
  gallery_name        = "images"
  resource_group_name = "images"
}

resource "azurerm_linux_virtual_machine_scale_set" "agents" {
  name                = "agents"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
  sku                 = "Standard_D4s_v5"
  instances           = 2
  admin_username      = "build"
  source_image_id     = data.azurerm_shared_image.agent.id

  admin_ssh_key {
    username   = "build"
    public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFDYWOCYXsx/YEGKrwzFq1h/QsJXCohAlanozKzQ9lRc"
  }

  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }

  network_interface {
    name    = "main"
    primary = true

    ip_configuration {
      name      = "main"
      primary   = true
      subnet_id = module.network.subnet_ids["agents"]
    }
  }

  lifecycle {
    ignore_changes = [
      instances, # the build service scales the pool
    ]
  }
}
