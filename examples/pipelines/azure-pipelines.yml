# Checks pull requests (add it as a build validation policy), and opens them every night.
# The build service needs Contribute, Create branch and Contribute to pull requests on each repository, and
# the project must not limit the job's token to the repositories that the pipeline names.
# To create the label, it also needs Create tag definition on the project.
trigger: none

schedules:
  - cron: "17 3 * * *"
    displayName: Nightly
    branches:
      include: [main]
    always: "true"

pool:
  vmImage: ubuntu-latest

variables:
  # Anything that pip can install.
  TFMEND_SOURCE: git+https://git.example.com/your-org/tfmend.git@vX.Y.Z

jobs:
  - job: check
    condition: eq(variables['Build.Reason'], 'PullRequest')
    steps:
      - bash: pipx install "$TFMEND_SOURCE"
        displayName: Install tfmend
      - bash: tfmend check --output-format azure
        displayName: Check for drift

  - job: nightly
    condition: in(variables['Build.Reason'], 'Schedule', 'Manual')
    timeoutInMinutes: "120"
    strategy:
      parallel: "2"
    steps:
      - checkout: none
      - bash: pipx install "$TFMEND_SOURCE"
        displayName: Install tfmend
      - bash: >-
          tfmend pr --forge azure-devops --api-url "$SYSTEM_COLLECTIONURI" --org "$SYSTEM_TEAMPROJECT"
          --filter "infra-*" --shard "$SYSTEM_JOBPOSITIONINPHASE/$SYSTEM_TOTALJOBSINPHASE" --label drift
        displayName: Open pull requests
        env:
          SYSTEM_ACCESSTOKEN: $(System.AccessToken)
