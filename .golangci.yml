version: "2"
run:
  build-tags: [bench, browser, faults, hosts, managers, measure]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    # Imports point only down the layers of docs/architecture.md. A rule names the layers above, or those below.
    depguard:
      rules:
        agent:
          list-mode: lax
          files: ["${config-path}/internal/agent/**", "!$test"]
          deny:
            - {pkg: github.com/errlog-dev/errlog/internal/dev, desc: a higher layer}
        app:
          list-mode: lax
          files: ["${config-path}/internal/app/**", "!$test"]
          deny:
            - {pkg: github.com/errlog-dev/errlog/internal/agent, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/dev, desc: a higher layer}
        why:
          list-mode: lax
          files: ["${config-path}/internal/why/**", "!$test"]
          deny:
            - {pkg: github.com/errlog-dev/errlog/internal/agent, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/app, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/dev, desc: a higher layer}
        hooks:
          list-mode: lax
          files: ["${config-path}/hooks/**", "!$test"]
          deny:
            - {pkg: github.com/errlog-dev/errlog/internal/agent, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/app, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/why, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/dev, desc: a higher layer}
        index:
          list-mode: lax
          files: ["${config-path}/internal/index/**", "!$test"]
          deny:
            - {pkg: github.com/errlog-dev/errlog/internal/agent, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/app, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/why, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/hooks, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/dev, desc: a higher layer}
        project:
          list-mode: lax
          files: ["${config-path}/internal/project/**", "!$test"]
          deny:
            - {pkg: github.com/errlog-dev/errlog/internal/agent, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/app, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/why, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/hooks, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/index, desc: a higher layer}
            - {pkg: github.com/errlog-dev/errlog/internal/dev, desc: a higher layer}
        pure:
          list-mode: lax
          files: ["${config-path}/gate/**", "${config-path}/lint/**", "${config-path}/archive/**", "${config-path}/lessons/**", "${config-path}/templates/**", "${config-path}/entry/**", "!$test"]
          allow:
            - github.com/errlog-dev/errlog/gate
            - github.com/errlog-dev/errlog/lint
            - github.com/errlog-dev/errlog/archive
            - github.com/errlog-dev/errlog/lessons
            - github.com/errlog-dev/errlog/templates
            - github.com/errlog-dev/errlog/entry
            - github.com/errlog-dev/errlog/internal/format
            - github.com/errlog-dev/errlog/internal/edit
            - github.com/errlog-dev/errlog/internal/sys/parallel
            - github.com/errlog-dev/errlog/internal/text
          deny: [{pkg: github.com/errlog-dev/errlog/, desc: not a lower layer}, {pkg: os, desc: pure packages do no I/O}]
        format:
          list-mode: lax
          files: ["${config-path}/internal/format/**", "!$test"]
          allow:
            - github.com/errlog-dev/errlog/internal/format
            - github.com/errlog-dev/errlog/internal/edit
            - github.com/errlog-dev/errlog/internal/sys
            - github.com/errlog-dev/errlog/internal/text
          deny: [{pkg: github.com/errlog-dev/errlog/, desc: not a lower layer}]
        edit:
          list-mode: lax
          files: ["${config-path}/internal/edit/**", "!$test"]
          allow:
            - github.com/errlog-dev/errlog/internal/edit
            - github.com/errlog-dev/errlog/internal/sys
            - github.com/errlog-dev/errlog/internal/text
          deny: [{pkg: github.com/errlog-dev/errlog/, desc: not a lower layer}]
        sys:
          list-mode: lax
          files: ["${config-path}/internal/sys/**", "!$test"]
          allow:
            - github.com/errlog-dev/errlog/internal/sys
            - github.com/errlog-dev/errlog/internal/text
          deny: [{pkg: github.com/errlog-dev/errlog/, desc: not a lower layer}]
        text:
          list-mode: lax
          files: ["${config-path}/internal/text/**", "!$test"]
          allow:
            - github.com/errlog-dev/errlog/internal/text
          deny: [{pkg: github.com/errlog-dev/errlog/, desc: not a lower layer}]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: indent-error-flow
        - name: error-strings
        - name: var-naming
        - name: superfluous-else
  exclusions:
    presets: [std-error-handling]
    rules:
      # A fixindex.View is usable, and must be closed, after an error too.
      - {linters: [staticcheck], text: 'SA5001: .* fixindex\.At'}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
