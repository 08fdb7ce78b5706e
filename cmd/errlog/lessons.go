package main

import (
	"github.com/errlog-dev/errlog/internal/app/lessonsfile"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/lessons"
)

// lessonsShown is how many lessons are printed as text.
const lessonsShown = 20

type lessonsCmd struct {
	Apply bool   `help:"Write the lessons to the rules file."`
	Rules string `placeholder:"PATH" help:"Use this rules file."`
}

func (lessonsCmd) Help() string {
	return `Without --apply nothing changes: the lessons are listed, then the diff that --apply would make. Only a marked block in the LESSONS section of the rules file is ever rewritten.`
}

func (c *lessonsCmd) Run(a *app, p *project.Project) error {
	file, err := lessonsfile.Open(p, c.Rules)
	if err != nil {
		return err
	}
	found, entries, err := lessonsfile.Lessons(p)
	if err != nil {
		return err
	}
	var diff string
	if c.Apply {
		diff, err = file.Write(found)
	} else if !a.JSON {
		printLessons(a, found)
		diff, err = file.Preview(found)
	}
	if err != nil {
		return err
	}
	if a.JSON {
		return printList(a, found)
	}

	a.printf("%s", diff)
	a.printf("%s from %s; ", text.Count(len(found), "lesson", "lessons"), text.Count(entries, "entry", "entries"))
	switch {
	case diff == "" && len(found) == 0:
		a.printf("a cause becomes one when it recurs, or with errlog edit ENTRY --lesson TEXT\n")
	case diff == "":
		a.printf("%s is up to date\n", file.Name)
	case c.Apply:
		a.printf("wrote %s\n", file.Name)
	default:
		a.printf("add --apply to write %s\n", file.Name)
	}
	return nil
}

func printLessons(a *app, found []lessons.Lesson) {
	for i, l := range found[:min(len(found), lessonsShown)] {
		a.printf("%s\n", l.Text(i+1))
	}
	if len(found) > lessonsShown {
		a.paintf(faint, "%d more: errlog lessons --json\n\n", len(found)-lessonsShown)
	}
}
