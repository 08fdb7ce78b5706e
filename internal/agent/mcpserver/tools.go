package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/app/worknotes"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/search"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

// A model that asks is given more than one that did not, but not all there is.
const (
	maxTop    = 20
	fieldClip = 400
	budget    = 4 * recall.Budget
)

type searchInput struct {
	Query string `json:"query" jsonschema:"a description, an error message or an identifier"`
	Top   int    `json:"top,omitempty" jsonschema:"how many records at most; 5 by default, 20 at most"`
	Kind  string `json:"kind,omitempty" jsonschema:"only this kind: error, work or decision"`
}

func searchRecords(ctx context.Context, p *project.Project, in searchInput) (string, error) {
	if in.Kind != "" && !text.Among(in.Kind, "error work decision") {
		return "", fmt.Errorf("unknown kind %q: use error, work or decision", text.Clip(in.Kind, 40))
	}
	found, err := search.Find(ctx, p, search.Query{Text: in.Query, Top: min(max(in.Top, 0), maxTop), Kind: record.Kind(in.Kind)})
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

type contextInput struct {
	Paths []string `json:"paths" jsonschema:"files or folders, absolute or from the repository's root"`
}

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

// Details are the fields that both add and resolve can set.
type Details struct {
	Status string   `json:"status,omitempty" jsonschema:"OPEN, FIXED, PARTIAL, MITIGATED or WORKAROUND"`
	Files  []string `json:"files,omitempty" jsonschema:"the files or patterns that it concerns, from the repository's root"`
	Tried  []string `json:"tried,omitempty" jsonschema:"attempts that did not work"`
	Lesson string   `json:"lesson,omitempty" jsonschema:"the rule to follow from now on, in one line"`
}

func (d Details) values(p *project.Project) (entry.Values, error) {
	files, err := fromRoot(p, d.Files)
	return entry.Values{Status: d.Status, Files: files, Tried: d.Tried, Lesson: d.Lesson}, err
}

type addInput struct {
	Area  string `json:"area" jsonschema:"what broke, in a few words; commits name the entry by this"`
	Error string `json:"error" jsonschema:"the symptom, with the error message as it was printed"`
	Cause string `json:"cause" jsonschema:"why it happened"`
	Fix   string `json:"fix,omitempty" jsonschema:"the fix, if it is known yet"`
	Details
}

func addError(ctx context.Context, p *project.Project, in addInput) (string, error) {
	v, err := in.values(p)
	if err != nil {
		return "", err
	}
	v.Area, v.Error, v.Cause, v.Fix = in.Area, in.Error, in.Cause, in.Fix
	advise := errorlog.Advisor(ctx, p)
	added, err := errorlog.Add(p, v)
	if err != nil {
		return "", err
	}
	e := added.Entries[0]
	return saved("Logged", e, advise(e)) + quoteHits("similar entries were logged before", search.Nearest(added.Earlier, e)), nil
}

type resolveInput struct {
	Entry string `json:"entry" jsonschema:"the entry's id or AREA"`
	Fix   string `json:"fix,omitempty" jsonschema:"what mended it; needed unless the entry has one"`
	Details
}

func resolveError(ctx context.Context, p *project.Project, in resolveInput) (string, error) {
	v, err := in.values(p)
	if err != nil {
		return "", err
	}
	v.Fix = in.Fix
	advise := errorlog.Advisor(ctx, p)
	e, err := errorlog.Resolve(ctx, p, in.Entry, v)
	if err != nil {
		return "", err
	}
	return saved("Resolved", e, advise(e)), nil
}

func saved(verb string, e *entry.Entry, advice string) string {
	return fmt.Sprintf("%s %s as %s at %s:%d. %s\n", verb, e.ID(), e.Status, e.File.Path, e.Line, advice)
}

type noteInput struct {
	Msg   string   `json:"msg" jsonschema:"what changed, and why"`
	Tags  []string `json:"tags,omitempty"`
	Agent string   `json:"agent,omitempty" jsonschema:"the writer's name"`
}

func addNote(ctx context.Context, p *project.Project, in noteInput) (string, error) {
	added, err := worknotes.Add(ctx, p, worknotes.Draft{Msg: in.Msg, Agent: in.Agent, Tags: in.Tags})
	if err != nil {
		return "", err
	}
	return withWarnings("Noted as "+added.ID+".", added.Warnings), nil
}
