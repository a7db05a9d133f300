resource "azurerm_ip_group" "main" {
  name                = "demo-main"
  location            = "eastus"
  resource_group_name = "demo"
}

resource "azurerm_ip_group" "tagged" {
  name                = "demo-tagged"
  location            = "eastus"
  resource_group_name = "demo"
  tags                = { team = "web" }
  lifecycle {
    ignore_changes = [cidrs]
  }
}

resource "azurerm_subnet" "main" {
  name                 = "main"
  resource_group_name  = "demo"
  virtual_network_name = "demo"
  address_prefixes     = ["10.0.0.0/24"]
}

resource "azurerm_api_management_named_value" "main" {
  name                = "demo"
  resource_group_name = "demo"
  api_management_name = "demo"
  display_name        = "demo"
  value               = "demo"
  tags                = ["a"]
}

# tfmend: ignore[mine]
resource "azurerm_ip_group" "silenced" {
  name                = "demo-silenced"
  location            = "eastus"
  resource_group_name = "demo"
}

resource "terraform_data" "main" {
  input = 1
}
