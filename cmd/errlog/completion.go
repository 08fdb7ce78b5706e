package main

import "github.com/errlog-dev/errlog/cmd/errlog/internal/completion"

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"The shell: bash, zsh or fish."`
}

func (completionCmd) Help() string {
	return `Load it from your shell's start-up file:

  eval "$(errlog completion bash)"    # likewise zsh, after compinit
  errlog completion fish | source`
}

func (c *completionCmd) Run(a *app) error {
	model, err := a.fullModel()
	if err != nil {
		return err
	}
	a.printf("%s", completion.Script(c.Shell, model))
	return nil
}
