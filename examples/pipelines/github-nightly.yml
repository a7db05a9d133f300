# Copy to .github/workflows/. Replace your-org with the owner of your copy of tfmend, and with your organisation.
name: tfmend nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: tfmend-nightly

jobs:
  pull-requests:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: your-org/tfmend@vX.Y.Z
        with:
          command: pr
          args: --org your-org --filter "infra-*" --shard ${{ matrix.shard }}/2 --label drift
          # The job's own token reaches only this repository. This one needs to write contents and pull requests.
          token: ${{ secrets.TFMEND_TOKEN }}
