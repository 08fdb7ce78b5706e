package main

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/search"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// entryFlags are an entry's fields, for every command that sets them. Kong reads flags
// from struct tags, so each is a struct of one field, made from the table of fields.
type entryFlags struct {
	kong.Plugins
	LastFailure bool `help:"Take the output of the command that failed last, as the agent hook or errlog recall saw it."`
}

func flagged() []entry.Spec {
	return slices.DeleteFunc(slices.Clone(entry.Specs()), func(s entry.Spec) bool { return s.Flag == "" })
}

func (f *entryFlags) declare() {
	for _, spec := range flagged() {
		tag := fmt.Sprintf(`name:%q placeholder:%q help:%q sep:"none"`, spec.Flag, spec.Placeholder, spec.Help)
		field := reflect.StructField{Name: spec.Name, Type: reflect.TypeFor[string](), Tag: reflect.StructTag(tag)}
		if spec.List != nil {
			field.Type = reflect.TypeFor[[]string]()
		}
		f.Plugins = append(f.Plugins, reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface())
	}
}

func (f entryFlags) values(a *app, p *project.Project) (v entry.Values, err error) {
	for i, spec := range flagged() {
		switch typed := reflect.ValueOf(f.Plugins[i]).Elem().Field(0).Interface().(type) {
		case string:
			*spec.Text(&v) = typed
		case []string:
			*spec.List(&v) = typed
		}
	}
	v.Output, err = f.keyLines(a, p, v.Output)
	if err != nil {
		return v, err
	}
	v.Test, err = errorlog.TestsFromRoot(p, v.Test)
	if err != nil {
		return v, err
	}
	v.Commit, err = errorlog.CommitIDs(a.ctx, p, v.Commit)
	if err != nil {
		return v, err
	}
	v.Files, err = errorlog.FromRoot(p, v.Files)
	return v, err
}

type addCmd struct {
	entryFlags
	Stdin    bool   `xor:"source" help:"Read AREA, ERROR, CAUSE, FIX and STATUS from standard input, a line each."`
	FromJSON string `xor:"source" name:"from-json" placeholder:"FILE|-" help:"Read one entry, or an array of them, as list --json prints."`
}

func (addCmd) Help() string {
	return `In a terminal, a form asks for what the flags leave out. FIX is pending and STATUS is OPEN unless given. With --commit, all but the cause comes from that commit, and STATUS is FIXED.

Examples:

  errlog add --area "total is off" --error "a cent too much" \
    --cause "each line is rounded"
  make test 2>&1 | errlog add --area "tax is off" --output - --cause "an old rate"
  errlog add --commit HEAD --cause "the cache was never cleared"
  printf 'report is empty\n0 rows\nthe filter is in UTC\n' | errlog add`
}

func (c addCmd) Run(a *app, p *project.Project) error {
	drafts, err := c.drafts(a, p)
	if err != nil {
		return err
	}
	var advise func(*entry.Entry) string
	if len(drafts) == 1 && !a.JSON { // it asks git, so only where the advice is shown
		advise = errorlog.Advisor(a.ctx, p)
	}
	added, err := errorlog.Add(a.ctx, p, drafts...)
	if err != nil {
		return err
	}
	if added.Unignored {
		a.warnf("git ignored %s, so .gitignore now lets it through; commit that too", p.Config.Log.Dir())
	}
	c.forgetFailure(p)
	if len(drafts) > 1 {
		return a.printEntries(added.Entries, nil)
	}
	e := added.Entries[0]
	similar := search.Nearest(added.Earlier, e)
	if a.JSON {
		return printJSON(a, struct {
			errorlog.View
			Similar []search.Hit `json:"similar"`
		}{errorlog.ViewOf(e), append([]search.Hit{}, similar...)})
	}
	a.printChanged("Logged", e)
	a.printMatches(p, e, e.Forbid)
	a.printf("%s\n", advise(e))
	if len(similar) > 0 {
		a.printf("\nEarlier entries like it:\n")
	}
	for _, hit := range similar {
		a.printHit(hit)
	}
	return nil
}

func (c addCmd) drafts(a *app, p *project.Project) ([]entry.Values, error) {
	v, err := c.values(a, p)
	if err != nil {
		return nil, err
	}
	given := v.Area+v.Error+v.Cause != ""
	switch {
	case given && (c.Stdin || c.FromJSON != ""):
		return nil, usagef("--area, --error and --cause cannot go with --stdin or --from-json")
	case c.FromJSON != "":
		in := a.in
		if c.FromJSON != "-" {
			if in, err = os.Open(c.FromJSON); err != nil {
				return nil, err
			}
			defer in.Close()
		}
		drafts, err := errorlog.FromJSON(in, in.Name())
		for i := range drafts {
			drafts[i].Overlay(&v)
		}
		return drafts, err
	case len(v.Commit) > 0 && !c.Stdin:
		err = fromCommits(a, p, &v)
	case !given && !isTerminal(a.in) && (c.Stdin || v.Output == ""):
		piped, err := errorlog.FromLines(a.in)
		piped.Overlay(&v)
		return []entry.Values{piped}, err
	case c.Stdin:
		return nil, hint.New("--stdin needs piped input", "leave it out to get a form")
	case v.Area != "" && v.Error+v.Output != "" && v.Cause != "":
	case a.interactive():
		err = askNew(p, &v)
	default:
		err = hint.Add(usagef("an entry needs --area, --error and --cause; --output or --last-failure can stand for --error"),
			"if the cause is not known yet, give your best guess, and mend it later with errlog edit")
	}
	return []entry.Values{v}, err
}

func fromCommits(a *app, p *project.Project, v *entry.Values) error {
	switch err := errorlog.FromCommits(a.ctx, p, v); {
	case err != nil || v.Cause != "":
		return err
	case a.interactive():
		return askNew(p, v)
	}
	return hint.Add(usagef("an entry for a commit needs --cause"), "say why the error happened; git show "+v.Commit[0]+" has the fix")
}

func askNew(p *project.Project, v *entry.Values) error {
	v.Error = cmp.Or(v.Error, signature.Headline(v.Output))
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return err
	}
	typed, err := newEntryForm(*v, nil, log, p.Config.Log.Statuses).ask()
	v.Overlay(&typed)
	return err
}
