name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests unpack the first release from history.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/setup-python@v5
        with:
          # The last runs the tests, which run the generated hook on the others.
          python-version: |
            3.9
            3.13
            3.11
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Allow the network namespace that the client runs in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test
        env:
          FAIL_ON_SKIP: "1"

  agents:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Allow the network namespace that the clients run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-agents

  smoke:
    strategy:
      fail-fast: false
      matrix:
        # `hooks` is the shell through which an agent would run the handlers.
        include:
          - { os: windows-latest, hooks: powershell }
          - { os: windows-latest, hooks: pwsh }
          - { os: windows-latest, hooks: sh }
          - { os: macos-latest, hooks: sh }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -c requirements-dev.txt cookiecutter pre-commit
      - if: matrix.hooks == 'sh'
        shell: bash
        run: python tests/smoke.py sh
      - if: matrix.hooks != 'sh'
        name: Run the smoke script with no sh on the PATH
        shell: pwsh
        run: |
          $kept = $env:PATH -split ';' | Where-Object { -not (Test-Path "$_\sh.exe") }
          $env:PATH = $kept -join ';'
          python tests/smoke.py ${{ matrix.hooks }}
