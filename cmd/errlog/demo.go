package main

import "github.com/errlog-dev/errlog/cmd/errlog/internal/demo"

type demoCmd struct{}

func (demoCmd) Run(a *app) error {
	steps, err := demo.Run(a.ctx, func(s demo.Step) {
		if a.JSON {
			return
		}
		if s.Say != "" {
			a.paintf(bold, "\n# %s\n", s.Say)
		}
		if s.Command != "" {
			a.paintf(green, "$ %s\n", s.Command)
		}
		a.printf("%s", s.Output)
		_ = a.out.Flush() // shows the step now; a failure is reported at the end
	})
	if err == nil && a.JSON {
		return printList(a, steps)
	}
	return err
}
