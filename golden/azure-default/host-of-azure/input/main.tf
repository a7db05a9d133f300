variable "apim_id" {
  type = string
}

variable "certificate_id" {
  type = string
}

resource "azurerm_api_management_custom_domain" "main" {
  api_management_id = var.apim_id

  proxy {
    host_name    = "api.shop.example"
    key_vault_id = var.certificate_id
  }
}
