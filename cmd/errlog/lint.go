package main

import (
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/lint"
)

type lintCmd struct {
	Strict bool `help:"Fail on warnings too."`
	Fix    bool `help:"Tidy the layout of entries first. What they say stays the same."`
}

func (c lintCmd) Run(a *app, p *project.Project) error {
	if c.Fix {
		tidied, err := errorlog.Tidy(p)
		if err != nil {
			return err
		}
		for _, path := range tidied {
			a.notef("tidied %s\n", path)
		}
	}
	findings, entries, err := errorlog.Lint(p)
	if err != nil {
		return err
	}
	if a.JSON {
		err = printList(a, findings)
	} else {
		for _, f := range findings {
			a.paintf(map[lint.Severity]colour{lint.Error: red, lint.Warning: yellow}[f.Severity], "%s\n", f)
		}
		a.printf("%s\n", lint.Summary(entries, findings))
	}
	if errors, warnings := lint.Count(findings); errors > 0 || (c.Strict && warnings > 0) {
		return errReported
	}
	return err
}
