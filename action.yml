name: tfmend
description: Find Azure drift in Terraform code, and fix it where the value is defined.
branding:
  icon: refresh-cw
  color: blue

inputs:
  command:
    description: check, diff, fix or pr.
    default: check
  args:
    description: Paths and options, quoted as in a shell. Nothing in them is expanded.
    default: ""
  working-directory:
    description: Where to run.
    default: .
  token:
    description: The token for `pr`. No other command gets it.
    default: ${{ github.token }}
  python-version:
    description: The Python that runs tfmend, 3.11 or later.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install tfmend
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container or on a self-hosted runner, this Python finds its own library in no other way.
        libraries="$(dirname "$(dirname "$PYTHON")")/lib"
        export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$libraries" >> "$GITHUB_OUTPUT"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/tfmend"
        python="$RUNNER_TEMP/tfmend/bin/python"
        [ -e "$python" ] || python="$RUNNER_TEMP/tfmend/Scripts/python.exe"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    # Inputs arrive through the environment, so that they stay data. -I keeps the checkout off Python's path.
    - name: Run tfmend
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        TFMEND_TOKEN: ${{ inputs.command == 'pr' && inputs.token || '' }}
      run: |
        export LD_LIBRARY_PATH="$LIBRARIES${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -c '
        import os, shlex, sys
        from codemod.cli import main

        command = os.environ["COMMAND"]
        annotate = ["--output-format=github"] if command in ("check", "fix") else []
        sys.exit(main([command, *annotate, *shlex.split(os.environ["ARGS"])]))
        '
