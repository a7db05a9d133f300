resource "azurerm_network_security_group" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"
}

resource "azurerm_network_security_rule" "ssh" {
  resource_group_name         = "main"
  network_security_group_name = azurerm_network_security_group.main.name

  name                       = "ssh"
  priority                   = 110
  direction                  = "Inbound"
  access                     = "Allow"
  protocol                   = "Tcp"
  source_port_range          = "*"
  destination_port_range     = "22"
  source_address_prefix      = "*"
  destination_address_prefix = "*"
}

resource "azurerm_network_security_group" "inline" {
  name                = "inline"
  location            = "westeurope"
  resource_group_name = "main"

  security_rule {
    name                       = "Allow-HTTPS"
    priority                   = 100
    direction                  = "Inbound"
    access                     = "Allow"
    protocol                   = "Tcp"
    source_port_range          = "*"
    destination_port_range     = "443"
    source_address_prefix      = "*"
    destination_address_prefix = "*"
  }
}

resource "azurerm_route_table" "main" {
  name                = "main"
  location            = "westeurope"
  resource_group_name = "main"

  route {
    name           = "out"
    address_prefix = "0.0.0.0/0"
    next_hop_type  = "Internet"
  }

  lifecycle {
    ignore_changes = [route]
  }
}

resource "azurerm_route" "extra" {
  resource_group_name = "main"
  route_table_name    = "main"

  name           = "extra"
  address_prefix = "0.0.0.0/0"
  next_hop_type  = "Internet"
}
