- id: tfmend-check
  name: tfmend check
  description: Report Terraform code that Azure drifts away from.
  entry: tfmend-hook check
  language: python
  files: &terraform '(\.(tf|tofu|tfvars)(\.json)?|(^|/)terragrunt\.hcl)$'
  exclude: &downloads '(^|/)\.(terraform|terragrunt-cache)/'
  # One fix can span files, so they must not be dealt out to several processes.
  require_serial: true

- id: tfmend-fix
  name: tfmend fix
  description: Fix Terraform code that Azure drifts away from.
  entry: tfmend-hook fix
  language: python
  files: *terraform
  exclude: *downloads
  require_serial: true
