name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            steps: lint test build managers runners browser faults
          - os: macos-latest
            steps: lint test build
          - os: windows-latest
            steps: lint test build
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: bash .ci/run ${{ matrix.steps }}
        shell: bash
