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
