include {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../unit"
}
