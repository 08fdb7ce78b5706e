package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/prove"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/app/worknotes"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/search"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

// A model that asks is given more than one that did not, but not all there is.
const (
	maxTop    = 20
	fieldClip = 400
	budget    = 4 * recall.Budget
)

var searchParameters = []parameter{
	{name: "query", kind: stringKind, help: "a description, an error message or an identifier", required: true},
	{name: "top", kind: numberKind, help: "how many records at most; 5 by default, 20 at most"},
	{name: "kind", kind: stringKind, help: "only this kind: error, fix, work or decision"},
}

type searchInput struct {
	Query, Kind string
	Top         int
}

func searchRecords(ctx context.Context, p *project.Project, in searchInput) (string, error) {
	if in.Kind != "" && !text.Among(in.Kind, "error fix work decision") {
		return "", fmt.Errorf("unknown kind %q: use error, fix, work or decision", text.Clip(in.Kind, 40))
	}
	found, err := search.Everywhere(ctx, p, search.Query{Text: in.Query, Top: min(max(in.Top, 0), maxTop), Kind: record.Kind(in.Kind)})
	if err != nil {
		return "", err
	}
	return withWarnings(cmp.Or(quoteHits("the closest records", found.Hits), "No record matches."), found.Warnings), nil
}

func quoteHits(heading string, hits []search.Hit) string {
	if len(hits) == 0 {
		return ""
	}
	out := recall.Heading(heading)
	for _, hit := range hits {
		out += recall.Item{Record: hit.Record}.Quote(fieldClip)
	}
	return out
}

var contextParameters = []parameter{
	{name: "paths", kind: listKind, help: "files or folders, absolute or from the repository's root", required: true},
}

type contextInput struct{ Paths []string }

func aboutFiles(ctx context.Context, p *project.Project, in contextInput) (string, error) {
	paths, err := fromRoot(p, in.Paths)
	if err != nil {
		return "", err
	}
	m := recall.Open(ctx, p)
	defer m.Close()
	quoted := m.About(ctx, paths).Within(budget, "on record about those paths", "errlog context PATH")
	return withWarnings(cmp.Or(quoted, "No record concerns those paths."), m.Warnings()), nil
}

// fromRoot does not depend on the folder in which the host started the server.
func fromRoot(p *project.Project, paths []string) ([]string, error) {
	var all []string
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Root, path)
		}
		rel, err := p.Rel(path)
		if err != nil {
			return nil, err
		}
		all = append(all, rel)
	}
	return all, nil
}

func addError(ctx context.Context, p *project.Project, v entry.Values) (string, error) {
	files, err := fromRoot(p, v.Files)
	if err != nil {
		return "", err
	}
	v.Files, v.Output = files, signature.KeyLines(v.Output)
	advise := errorlog.Advisor(ctx, p)
	added, err := errorlog.Add(ctx, p, v)
	if err != nil {
		return "", err
	}
	e := added.Entries[0]
	return saved("Logged", e, advise(e)) + quoteHits("similar entries were logged before", search.Nearest(added.Earlier, e)), nil
}

type resolveInput struct {
	Entry string `json:"entry"`
	entry.Values
}

func resolveError(ctx context.Context, p *project.Project, in resolveInput) (string, error) {
	files, err := fromRoot(p, in.Files)
	if err != nil {
		return "", err
	}
	in.Files, in.Output = files, signature.KeyLines(in.Output)
	advise := errorlog.Advisor(ctx, p)
	e, err := errorlog.Resolve(ctx, p, in.Entry, in.Values)
	if err != nil {
		return "", err
	}
	left, _ := prove.FindLeftovers(ctx, p, e, nil) // the entry is written, with or without this advice
	return saved("Resolved", e, advise(e)) + left.Text(e), nil
}

func saved(verb string, e *entry.Entry, advice string) string {
	return fmt.Sprintf("%s %s as %s at %s:%d. %s\n", verb, e.ID(), e.Status, e.File.Path, e.Line, advice)
}

var noteParameters = []parameter{
	{name: "msg", kind: stringKind, help: "what changed, and why", required: true},
	{name: "tags", kind: listKind},
	{name: "agent", kind: stringKind, help: "the writer's name"},
}

type noteInput struct {
	Msg, Agent string
	Tags       []string
}

func addNote(ctx context.Context, p *project.Project, in noteInput) (string, error) {
	added, err := worknotes.Add(ctx, p, worknotes.Draft{Msg: in.Msg, Agent: in.Agent, Tags: in.Tags})
	if err != nil {
		return "", err
	}
	return withWarnings("Noted as "+added.ID+".", added.Warnings), nil
}
