package main

import (
	"cmp"

	"github.com/errlog-dev/errlog/internal/app/setup"
)

type doctorCmd struct{}

func (doctorCmd) Run(a *app) error {
	checks, err := setup.Doctor(a.ctx, ".", a.Log)
	if err != nil {
		return err
	}
	return a.reportChecks(checks)
}

// reportChecks prints checks, and fails if one of them did.
func (a *app) reportChecks(checks []setup.Check) error {
	if a.JSON {
		return cmp.Or(printList(a, checks), checksError(checks))
	}
	a.printChecks(checks)
	return checksError(checks)
}

func (a *app) printChecks(checks []setup.Check) {
	colours := map[setup.State]colour{setup.OK: green, setup.Warn: yellow, setup.Fail: red}
	for _, c := range checks {
		a.paintf(colours[c.State], "%-8s", c.State)
		a.printf("%s: %s\n", c.Name, c.Detail)
		if c.Mend != "" {
			a.printf("        mend: %s\n", c.Mend)
		}
	}
}

func checksError(checks []setup.Check) error {
	if setup.Failed(checks) {
		return errReported
	}
	return nil
}
