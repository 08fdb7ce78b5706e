name: errlog
description: Checks that every fix in a push or pull request names a logged error.
inputs:
  range:
    description: The commits to check, as BASE..TIP. By default, those of the event.
    required: false
    default: ""
runs:
  using: composite
  steps:
    # Not setup-go, which would change the Go and GOTOOLCHAIN of the caller's later steps.
    # Any Go from 1.21 on fetches the version that errlog needs, here into a folder of its own.
    - name: Build errlog
      shell: bash
      run: |
        go=$(command -v go || ls -d "$RUNNER_TOOL_CACHE"/go/*/*/bin/go* 2>/dev/null | grep -v gofmt | tail -n 1) || true
        if [ -z "$go" ]; then
          echo "::error::errlog's action needs Go 1.21 or later; run actions/setup-go before it"
          exit 1
        fi
        unset GOROOT GOOS GOARCH
        own=$RUNNER_TEMP/errlog-go
        export GOTOOLCHAIN=auto GOFLAGS=-modcacherw GOWORK=off CGO_ENABLED=0
        export GOPATH="$own" GOMODCACHE="$own/mod" GOCACHE="$own/cache"
        "$go" -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/errlog-bin/" ./cmd/errlog
    - name: Check the commits
      shell: bash
      env:
        RANGE: ${{ inputs.range }}
      run: |
        "$RUNNER_TEMP/errlog-bin/errlog" check ${RANGE:+-- "$RANGE"}
