# Copy to .github/workflows/. Replace your-org with the owner of your copy of tfmend.
name: tfmend

on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read # The upload reads the workflow run, which is private in a private repository.
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: your-org/tfmend@vX.Y.Z
        with:
          args: --output-format sarif --output-file tfmend.sarif
      - if: ${{ !cancelled() && hashFiles('tfmend.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: tfmend.sarif
          category: tfmend
