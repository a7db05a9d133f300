resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
}

resource "azurerm_ip_group_cidr" "main" {
  ip_group_id = azurerm_ip_group.main.id
  cidr        = "10.0.0.0/24"
}

resource "azurerm_windows_virtual_machine" "main" {
  name                  = "demo-main"
  location              = "eastus"
  resource_group_name   = "demo"
  size                  = "Standard_F2s_v2"
  network_interface_ids = ["/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Network/networkInterfaces/demo"]
  admin_username        = "lab"
  admin_password        = "Made-up-1234"
  source_image_id       = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Compute/images/base"
  os_disk {
    caching              = "ReadWrite"
    storage_account_type = "Standard_LRS"
  }
}

resource "azurerm_virtual_machine_gallery_application_assignment" "main" {
  virtual_machine_id             = azurerm_windows_virtual_machine.main.id
  gallery_application_version_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo/providers/Microsoft.Compute/galleries/demo/applications/demo/versions/1.0.0"
}

resource "azurerm_stream_analytics_job" "main" {
  name                 = "demo-main"
  location             = "eastus"
  resource_group_name  = "demo"
  transformation_query = "SELECT 1"
}

resource "azurerm_stream_analytics_job_storage_account" "main" {
  stream_analytics_job_id = azurerm_stream_analytics_job.main.id
  authentication_mode     = "Msi"
  storage_account_name    = "demo"
}
