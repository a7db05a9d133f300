resource "azurerm_linux_virtual_machine" "main" {
  name = "shop"
  proximity_placement_group_id = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/rg-shop/providers/Microsoft.Compute/proximityPlacementGroups/a"
}
