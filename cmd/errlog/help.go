package main

import (
	"fmt"
	"runtime/debug"
	"strings"
)

// version is set by the linker in a release build.
var version string

type helpCmd struct{}

// Run prints each group's name in the margin, so that the whole list fits one screen.
func (helpCmd) Run(a *app) error {
	a.printf("Usage: errlog [COMMAND] [--json] [--log PATH]   errlog COMMAND --help says more\n")
	last := ""
	row := func(group, line string) {
		if group == last {
			a.printf("%8s", "")
		} else {
			a.paintf(bold, "%-8s", group)
		}
		a.printf("%s\n", line)
		last = group
	}
	for _, c := range listed() {
		row(c.group, fmt.Sprintf("%-13s%s", c.name, c.help))
	}
	row("Example", `errlog add --area "bad total" --error "a cent off" --cause "rounding"`)
	row("Example", `git commit -am "fix: round once (AREA: bad total)"`)
	row("Example", `make test 2>&1 | errlog recall`)
	return a.out.Flush()
}

type versionCmd struct{}

func (versionCmd) Run(a *app) error {
	if a.JSON {
		return printJSON(a, map[string]string{"version": buildVersion()})
	}
	a.printf("errlog %s\n", buildVersion())
	return nil
}

// buildVersion is the release's number, or else what Go recorded about the source.
func buildVersion() string {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	if v == "" || v == "(devel)" {
		return "devel"
	}
	return strings.TrimPrefix(v, "v")
}
