"""The resource types of App Service."""

WEB_APPS = ("azurerm_linux_web_app", "azurerm_windows_web_app")
FUNCTION_APPS = ("azurerm_linux_function_app", "azurerm_windows_function_app")
APPS = (*WEB_APPS, *FUNCTION_APPS)
SLOTS = tuple(f"{app}_slot" for app in APPS)
