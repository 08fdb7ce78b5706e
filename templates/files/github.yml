# prettier-ignore
---
name: errlog
on:
  push:
  pull_request:
    types: [opened, edited, reopened, synchronize]
  merge_group:
permissions:
  contents: read
jobs:
  errlog:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # each commit is judged against its own tree
@STEPS@
