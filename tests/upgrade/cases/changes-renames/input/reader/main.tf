variable "table" {}

output "routes" {
  value = var.table.disable_bgp_route_propagation ? "static" : "learned"
}
