package main

import (
	"strings"

	"github.com/errlog-dev/errlog/internal/app/worknotes"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

type workCmd struct {
	Init        workInitCmd        `cmd:"" help:"Create .ailog and ailog.toml."`
	Add         workAddCmd         `cmd:"" help:"Add a note."`
	Search      workSearchCmd      `cmd:"" help:"Find notes by meaning."`
	Log         workLogCmd         `cmd:"" help:"List notes, the latest first."`
	Stats       workStatsCmd       `cmd:"" help:"Count notes by agent and by tag."`
	Reindex     workReindexCmd     `cmd:"" help:"Build the search cache again, and any inline vectors."`
	InstallHook workInstallHookCmd `cmd:"" help:"Link each commit to the new notes, by a trailer."`
}

func (workCmd) Help() string {
	return `Examples:

  errlog work add "Moved retries into the client: three callers each had their own" --tag refactor
  errlog work search "why do we retry there"`
}

type workInitCmd struct{}

func (workInitCmd) Run(a *app, p *project.Project) error {
	steps, err := worknotes.Init(p)
	if err != nil {
		return err
	}
	if a.JSON {
		return printJSON(a, map[string][]worknotes.Step{"files": steps})
	}
	for _, s := range steps {
		a.printf("%-7s %s\n", s.Action, s.Path)
	}
	a.printf("Commit these files. Add a note with: errlog work add \"what changed, and why\"\n")
	return nil
}

type workAddCmd struct {
	Message []string `arg:"" help:"What changed, why, and what you rejected. With -, it is read from standard input; one that starts with a dash goes after --."`
	Agent   string   `short:"a" env:"ERRLOG_AGENT" placeholder:"NAME" help:"Who writes. By default, human at a terminal and agent elsewhere."`
	Tag     []string `short:"t" sep:"none" help:"A tag. May repeat."`
}

func (c workAddCmd) Run(a *app, p *project.Project) error {
	draft := worknotes.Draft{Msg: strings.Join(c.Message, " "), Agent: c.Agent, Tags: c.Tag}
	if draft.Agent == "" && a.interactive() {
		draft.Agent = "human"
	}
	if draft.Msg == "-" {
		msg, err := safefile.ReadAllText(a.in, "the note", worknotes.MaxNote)
		if err != nil {
			return err
		}
		draft.Msg = msg
	}
	added, err := worknotes.Add(a.ctx, p, draft)
	if err != nil {
		return err
	}
	warnAll(a, added.Warnings)
	if a.JSON {
		return printJSON(a, added)
	}
	a.printf("Added note %s to %s\n", added.ID, ailog.File)
	return nil
}

// warnAll prints the first few warnings, so that a damaged file cannot bury the answer.
func warnAll[T string | ailog.Problem](a *app, warnings []T) {
	const most = 10
	for _, w := range warnings[:min(len(warnings), most)] {
		a.warnf("%s", w)
	}
	if len(warnings) > most {
		a.warnf("and %d more", len(warnings)-most)
	}
}
