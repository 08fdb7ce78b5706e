package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/app/setup"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/templates"
)

type initCmd struct {
	Target   string   `placeholder:"DIR" help:"Set up the project at DIR."`
	Agent    []string `placeholder:"NAME" enum:"${hosts},shell" help:"Add hooks to an agent host: ${hosts}. With shell, only print a git wrapper."`
	MCP      bool     `name:"mcp" help:"Register the MCP server with those hosts."`
	Split    bool     `help:"Write each new entry to a file of its own."`
	CI       *string  `name:"ci" enum:"github,gitlab" placeholder:"SYSTEM" help:"Write a CI job: github or gitlab."`
	CISource string   `name:"ci-source" placeholder:"URL" help:"Where that job gets errlog: a git URL[#REF], or an action's OWNER/REPO@REF."`
	SelfOnly bool     `help:"Change no tracked file, and have git ignore the new ones."`
	DryRun   bool     `help:"Show the changes and make none."`
	NoTests  bool     `help:"Skip the trials that prove that the hooks block."`
}

func (initCmd) Help() string {
	return `Existing files and hooks are kept, and a second run changes nothing. Each clone runs it once. Agent hosts whose folder the repository has are set up unasked.

Examples:

  errlog init --agent claude --mcp
  errlog init --split --ci github --ci-source https://example.com/errlog.git`
}

func (c *initCmd) Run(a *app) error {
	if slices.Equal(c.Agent, []string{"shell"}) {
		a.printf("%s", templates.GitWrapper())
		return nil
	}
	options, err := c.options()
	if err != nil {
		return usageError{err}
	}
	options.Progress = a.progress(readingFixes)
	p, err := setup.Open(a.ctx, cmp.Or(c.Target, "."), a.Log)
	if err != nil {
		return err
	}
	r, err := setup.Init(a.ctx, p, options)
	if err != nil {
		return err
	}
	if folder, err := p.Rel(c.Target); c.Target != "" && p.InGit && err == nil && folder != "." {
		r.Notes = append(r.Notes, c.Target+" is inside the repository at "+p.Root+", so that is what is set up; "+
			"git has one set of hooks for a repository, and one log serves all its folders")
	}
	if err := a.printSetup(r); err != nil {
		return err
	}
	if !a.JSON && len(r.Commit) > 0 && !setup.Failed(r.Checks) {
		a.printNext(r)
	}
	return checksError(r.Checks)
}

func (a *app) printNext(r *setup.Report) {
	a.printf("\nNext:\n")
	if here, _ := os.Getwd(); here != r.Root {
		a.printf("  cd %s\n", text.ShellQuote(r.Root))
	}
	a.printf("  git add %s\n  git commit -m \"chore: set up errlog\"\n", setup.Arguments(r.Commit...))
}

func (c *initCmd) options() (setup.Options, error) {
	o := setup.Options{
		MCP: c.MCP, Split: c.Split, CI: setup.CI{Source: c.CISource},
		SelfOnly: c.SelfOnly, DryRun: c.DryRun, NoProof: c.NoTests,
	}
	if c.CI != nil {
		o.CI.System = *c.CI
	}
	for _, name := range c.Agent {
		if name == "shell" {
			return o, usagef("--agent shell prints a function for your shell to read, so give it alone")
		}
		host, err := hooks.HostNamed(name)
		if err != nil {
			return o, err
		}
		o.Hosts = append(o.Hosts, host)
	}
	return o, o.CI.Check()
}

func (a *app) printSetup(r *setup.Report) error {
	if a.JSON {
		return printJSON(a, r)
	}
	a.paintf(bold, "In %s\n", r.Root)
	a.printChanges(r.Changes, r.DryRun)
	a.printChecks(r.Checks)
	if r.History != nil {
		a.printf("history: %s\n", r.History.Text())
	}
	if r.PastFixes > 0 {
		a.printf("history: found %s; try errlog search WORDS, or errlog context FILE\n", text.Count(r.PastFixes, "past fix", "past fixes"))
	}
	a.printNotes(r.Notes)
	return nil
}

func (a *app) printNotes(notes []string) {
	for _, note := range notes {
		a.printf("note: %s\n", note)
	}
}

// printChanges lists what an installer did, or, with diffs, what it would do.
func (a *app) printChanges(changes []hooks.Change, dryRun bool) {
	done := map[hooks.Action]string{
		hooks.Create: "created", hooks.Update: "updated", hooks.Remove: "removed",
		hooks.Move: "moved", hooks.Set: "set", hooks.Unset: "unset",
	}
	for _, c := range changes {
		verb, what := done[c.Action], c.Path
		switch c.Action {
		case hooks.Move:
			what += " to " + c.To
		case hooks.Set, hooks.Unset:
			what += " in git's configuration"
		}
		if dryRun {
			a.printf("would %s %s\n", c.Action, what)
			a.paintf(faint, "%s", c.Diff)
		} else {
			a.printf("%-8s%s\n", verb, what)
		}
	}
	if len(changes) == 0 {
		a.printf("nothing to change\n")
	}
}
