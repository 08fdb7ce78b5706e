package main

import (
	"time"

	"github.com/errlog-dev/errlog/internal/app/report"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// sinceFlag limits what is counted.
type sinceFlag struct {
	Since string `placeholder:"DATE" help:"Count only from this day on, as 2027-01-02."`
}

// date is the flag's value as YYYY-MM-DD, or empty.
func (f sinceFlag) date() (string, error) {
	if f.Since == "" {
		return "", nil
	}
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006-1", "2006"} {
		if day, err := time.Parse(layout, f.Since); err == nil {
			return day.Format(time.DateOnly), nil
		}
	}
	return "", hint.Add(usagef("--since %q is no date with its year first", f.Since), "write it as 2027-01-02")
}

type reportCmd struct {
	sinceFlag
	Out string `placeholder:"FILE" help:"Where to write the page, or - for standard output. The default is .errlog.cache/report.html."`
}

func (reportCmd) Help() string {
	return `The page is one HTML file that loads nothing from elsewhere. --json prints the same facts, and writes a page only with --out.

Example:

  errlog report --since 2027-01-01 --out report.html`
}

func (c reportCmd) Run(a *app, p *project.Project) error {
	since, err := c.date()
	if err != nil {
		return err
	}
	if a.JSON && c.Out == "-" {
		return usagef("--json and --out - would both write to standard output")
	}
	r, _, err := report.Gather(a.ctx, p, since, a.progress(readingFixes))
	if err != nil {
		return err
	}
	if c.Out == "-" {
		return r.WriteHTML(a.out)
	}
	if !a.JSON || c.Out != "" {
		if c.Out, err = r.Save(p, c.Out); err != nil {
			return err
		}
	}
	if a.JSON {
		return printJSON(a, r)
	}
	a.printHeadlines(r)
	a.printf("Wrote %s\n", c.Out)
	return nil
}
