terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.74" }
  }
}

provider "azurerm" {
  features {}
}

variable "registry" {}
variable "key" {}

locals {
  runtime = "Python|3.11"
}

resource "azurerm_service_plan" "main" {
  name                = "main"
  resource_group_name = "apps"
  location            = "westeurope"
  os_type             = "Linux"
  sku_name            = "S1"
}

# A pipeline deploys its image.
resource "azurerm_function_app" "image" {
  name                       = "image"
  resource_group_name        = "apps"
  location                   = "westeurope"
  app_service_plan_id        = azurerm_service_plan.main.id
  storage_account_name       = "apps"
  storage_account_access_key = var.key
  os_type                    = "linux"
  version                    = "~4"

  app_settings = {
    APPINSIGHTS_INSTRUMENTATIONKEY = var.key
  }

  site_config {
    linux_fx_version  = "DOCKER|${var.registry}/jobs/worker:1.2"
    health_check_path = "/health"

    ip_restriction {
      service_tag = "AzureFrontDoor.Backend"
    }
  }

  lifecycle {
    ignore_changes = [site_config[0].linux_fx_version]
  }
}

resource "azurerm_function_app_slot" "next" {
  name                       = "next"
  function_app_name          = azurerm_function_app.image.name
  resource_group_name        = "apps"
  location                   = "westeurope"
  app_service_plan_id        = azurerm_service_plan.main.id
  storage_account_name       = "apps"
  storage_account_access_key = var.key
  os_type                    = "linux"
  version                    = "~4"

  site_config {
    linux_fx_version = local.runtime
  }
}

resource "azurerm_function_app" "windows" {
  name                       = "windows"
  resource_group_name        = "apps"
  location                   = "westeurope"
  app_service_plan_id        = var.key
  storage_account_name       = "apps"
  storage_account_access_key = var.key
  client_cert_mode           = "Required"
  enable_builtin_logging     = false
}

resource "azurerm_function_app" "unclear" {
  name                       = "unclear"
  resource_group_name        = "apps"
  location                   = "westeurope"
  app_service_plan_id        = var.key
  storage_account_name       = "apps"
  storage_account_access_key = var.key
  os_type                    = var.key
}

resource "azurerm_app_service_slot" "staging" {
  name                = "staging"
  app_service_name    = data.azurerm_app_service.shop.name
  resource_group_name = "apps"
  location            = "westeurope"
  app_service_plan_id = azurerm_service_plan.main.id

  site_config {
    linux_fx_version = "DOCKER|nginx:1.27"
  }
}

data "azurerm_app_service" "shop" {
  name                = "shop"
  resource_group_name = "apps"
}

output "hosts" {
  value = [data.azurerm_app_service.shop.default_site_hostname, azurerm_function_app.image.default_hostname]
}
