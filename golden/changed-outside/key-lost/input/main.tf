resource "azurerm_automation_job_schedule" "main" {
  name = "shop"
  parameters = { stage = "test" }
}
