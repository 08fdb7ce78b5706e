package main

import (
	"maps"
	"slices"

	"github.com/errlog-dev/errlog/internal/app/importer"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

type importCmd struct {
	Paths  []string `arg:"" name:"path" help:"Markdown or JSON logs, or folders of Markdown files."`
	DryRun bool     `help:"Show the entries and add none."`
}

func (importCmd) Help() string {
	return `The sources are not changed, and a second run adds only what is new in them.

Examples:

  errlog import --dry-run .learnings/ERRORS.md
  errlog import .learnings/ERRORS.md docs/solutions`
}

func (c importCmd) Run(a *app, p *project.Project) error {
	items, err := importer.Import(a.ctx, p, c.Paths, c.DryRun)
	if err != nil {
		return err
	}
	if a.JSON {
		return printList(a, items)
	}
	var added, present, masked, causeless int
	skipped := map[string][]string{}
	for _, item := range items {
		switch item.Outcome {
		case importer.Present:
			present++
		case importer.Skipped:
			skipped[item.Reason] = append(skipped[item.Reason], item.Source)
		case importer.Added:
			added++
			if item.Masked {
				masked++
			}
			if item.Cause == importer.NotRecorded {
				causeless++
			}
			if c.DryRun {
				a.printf("%s\n", item.Format("\n"))
			}
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		sources := skipped[reason]
		if len(sources) > 1 {
			sources[0] += " and " + text.Count(len(sources)-1, "other", "others")
		}
		a.printf("Skipped %s: %s.\n", sources[0], reason)
	}
	verb := "Added"
	if c.DryRun {
		verb = "Would add"
	}
	a.printf("%s %s; %d already in the log.\n", verb, text.Count(added, "entry", "entries"), present)
	if masked > 0 {
		a.printf("Masked what may be a secret in %d. The source still holds it.\n", masked)
	}
	if causeless > 0 {
		a.printf("The cause is %s in %d. Give one with errlog edit ENTRY --cause TEXT.\n", importer.NotRecorded, causeless)
	}
	return nil
}
