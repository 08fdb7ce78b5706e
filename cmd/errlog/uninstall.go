package main

import (
	"errors"
	"fmt"

	"charm.land/huh/v2"

	"github.com/errlog-dev/errlog/internal/app/setup"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

type uninstallCmd struct {
	Yes    bool `short:"y" help:"Do not ask first."`
	DryRun bool `help:"Show the changes and make none."`
}

func (c *uninstallCmd) Run(a *app) error {
	// Broken settings must not stop anyone from leaving.
	p, err := project.Find(".", a.Log)
	if err != nil {
		return err
	}
	if !c.Yes && !c.DryRun {
		if err := confirmUninstall(a); err != nil {
			return err
		}
	}
	r, err := setup.Uninstall(a.ctx, p, c.DryRun)
	if err != nil {
		return err
	}
	return a.printSetup(r)
}

func confirmUninstall(a *app) error {
	if !a.interactive() {
		return hint.New("uninstall removes the gate, and there is no terminal to ask on",
			"run errlog uninstall --yes; --dry-run shows what would go")
	}
	var yes bool
	err := huh.NewConfirm().Title("Remove errlog from this project?").Description("Its hooks, agent settings and CI job go. The records stay.").Value(&yes).Run()
	if err != nil && !errors.Is(err, huh.ErrUserAborted) {
		return fmt.Errorf("cannot ask whether to uninstall: %w", err)
	}
	if err != nil || !yes {
		return errors.New("nothing was removed")
	}
	return nil
}
