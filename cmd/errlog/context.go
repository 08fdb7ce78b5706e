package main

import (
	"github.com/errlog-dev/errlog/internal/app/lastfailure"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// maxPastFixes is how many are printed. A much-fixed file has hundreds, which would bury the rest.
const maxPastFixes = 10

type contextCmd struct {
	Paths []string `arg:"" name:"path" help:"Files or folders."`
}

func (contextCmd) Help() string {
	return `Examples:

  errlog context src/billing/invoice.go
  errlog context $(git diff --name-only)`
}

func (c contextCmd) Run(a *app, p *project.Project) error { return a.printContext(p, c.Paths) }

// printContext prints the records about paths: of these kinds, or of any.
func (a *app) printContext(p *project.Project, paths []string, kinds ...record.Kind) error {
	for i := range paths {
		rel, err := p.Rel(paths[i])
		if err != nil {
			return err
		}
		paths[i] = rel
	}
	m := recall.Open(a.ctx, p)
	defer m.Close()
	m.Progress = a.progress(readingFixes)
	return a.printFound(m, m.About(a.ctx, paths, kinds...), "no record concerns that")
}

type recallCmd struct{}

func (recallCmd) Help() string {
	return `It reads the output on standard input, and prints nothing unless an entry has the same error.

Example:

  make test 2>&1 | errlog recall`
}

func (recallCmd) Run(a *app, p *project.Project) error {
	if isTerminal(a.in) {
		return hint.Add(usagef("recall reads a command's output"), "make test 2>&1 | errlog recall")
	}
	output, err := a.readOutput("-")
	if err != nil {
		return err
	}
	m := recall.Open(a.ctx, p)
	defer m.Close()
	failure := signature.Of(output)
	if failure.Evident() {
		_ = lastfailure.Keep(p, output) // recall also works where nothing can be written
	}
	return a.printFound(m, m.Repeated(failure), "no entry has this error")
}

// printFound keeps standard output empty when nothing was found, and tells only a person so.
func (a *app) printFound(m *recall.Memory, found recall.Found, nothing string) error {
	pastFixes := 0
	found = found.Where(func(r *record.Record) bool {
		if r.Kind == record.Fix {
			pastFixes++
		}
		return a.JSON || pastFixes <= maxPastFixes
	})
	items := found.Items()
	for _, warning := range m.Warnings() {
		a.warnf("%s", warning)
	}
	if a.JSON {
		return printList(a, items)
	}
	if found.Len() == 0 && isTerminal(a.errOut) {
		a.notef("errlog: %s\n", nothing)
	}
	for _, item := range items {
		a.printf("%s", item.Quote(0))
	}
	if pastFixes > maxPastFixes {
		a.printf("and %s: --json lists them, and errlog search --kind fix finds one\n", text.Count(pastFixes-maxPastFixes, "earlier past fix", "earlier past fixes"))
	}
	return nil
}
