resource "azurerm_app_service_plan" "main" {
  name                = "main"
  location            = "eastus"
  resource_group_name = "upgrade-apps"
  kind                = "Linux"
  reserved            = true

  sku {
    tier = "Standard"
    size = "S1"
  }
}

resource "azurerm_app_service" "shop" {
  name                = "shop"
  location            = "eastus"
  resource_group_name = "upgrade-apps"
  app_service_plan_id = azurerm_app_service_plan.main.id
  https_only          = true

  app_settings = {
    MODE = "live"
  }

  site_config {
    linux_fx_version = "NODE|20-lts"

    ip_restriction {
      name       = "office"
      ip_address = "192.0.2.0/24"
    }
  }
}

resource "azurerm_app_service_slot" "next" {
  name                = "next"
  app_service_name    = azurerm_app_service.shop.name
  location            = "eastus"
  resource_group_name = "upgrade-apps"
  app_service_plan_id = azurerm_app_service_plan.main.id

  site_config {
    linux_fx_version = "DOCKER|nginx:1.27"
  }
}

resource "azurerm_function_app" "jobs" {
  name                       = "jobs"
  location                   = "eastus"
  resource_group_name        = "upgrade-apps"
  app_service_plan_id        = azurerm_app_service_plan.main.id
  storage_account_name       = "jobs"
  storage_account_access_key = "bWFkZS11cA=="
  os_type                    = "linux"
  version                    = "~4"

  app_settings = {
    FUNCTIONS_WORKER_RUNTIME = "python"
  }

  site_config {
    linux_fx_version = "PYTHON|3.11"
  }
}
