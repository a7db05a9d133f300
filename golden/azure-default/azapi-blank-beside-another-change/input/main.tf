resource "azapi_resource" "job" {
  type      = "Microsoft.App/jobs@2025-01-01"
  name      = "nightly"
  parent_id = "/subscriptions/0/resourceGroups/g"
  body = {
    properties = {
      workloadProfileName = null
      configuration       = { replicaRetryLimit = 3 }
    }
  }
}
