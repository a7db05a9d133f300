resource "azurerm_consumption_budget_resource_group" "main" {
  name              = "demo"
  resource_group_id = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/demo"
  amount            = 100
  time_period {
    start_date = join("", [formatdate("YYYY-MM", timestamp()), "-01T00:00:00Z"])
  }
  notification {
    threshold     = 90
    operator      = "EqualTo"
    contact_roles = ["Owner"]
  }
}
