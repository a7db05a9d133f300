terraform {
  source = "../../modules//stack"
}

inputs = {
  blob      = true
  endpoints = ["Microsoft.Sql"]
}
