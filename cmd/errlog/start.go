package main

import (
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/start"
	"github.com/errlog-dev/errlog/internal/project"
)

type startCmd struct {
	Budget int `placeholder:"N" help:"The most characters to print (default: start.budget, 6000)."`
}

func (c startCmd) Run(a *app, p *project.Project) error {
	if c.Budget != 0 && c.Budget < project.MinBudget {
		return usagef("--budget must be at least %d", project.MinBudget)
	}
	b, err := start.New(a.ctx, p, start.Options{Budget: c.Budget})
	if err != nil {
		return err
	}
	if a.JSON {
		err = printJSON(a, struct {
			*start.Brief
			Unresolved []errorlog.View `json:"unresolved"`
		}{b, errorlog.ViewsOf(b.Unresolved)})
	} else {
		a.printf("%s", b.Text)
	}
	if b.Errors > 0 {
		return errReported
	}
	return err
}
