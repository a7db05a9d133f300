variable "zone" {
  type = string
}

resource "azurerm_private_dns_txt_record" "owner" {
  name                = "owner"
  zone_name           = var.zone
  resource_group_name = "hub-${terraform.workspace}"
  ttl                 = 300

  record {
    value = "platform"
  }
}
