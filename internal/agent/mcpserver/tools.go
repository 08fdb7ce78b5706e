package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/google/jsonschema-go/jsonschema"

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

// entrySchema declares the fields of an entry as the parameters of add. Those of
// resolve name an entry in place of the fields that only a new one needs.
func entrySchema(isNew bool) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	declare := func(key, help string, required bool) *jsonschema.Schema {
		schema.Properties[key] = &jsonschema.Schema{Type: "string", Description: help}
		schema.PropertyOrder = append(schema.PropertyOrder, key)
		if required {
			schema.Required = append(schema.Required, key)
		}
		return schema.Properties[key]
	}
	if !isNew {
		declare("entry", "the entry's id or AREA", true)
	}
	for _, spec := range entry.Specs() {
		required := spec.Required && spec.Default == ""
		if spec.ToolHelp == "" || (required && !isNew) {
			continue
		}
		parameter := declare(spec.Key(), spec.ToolHelp, required)
		if spec.List != nil {
			parameter.Type, parameter.Types = "", []string{"null", "array"}
			parameter.Items = &jsonschema.Schema{Type: "string"}
		}
	}
	return schema
}

func addError(ctx context.Context, p *project.Project, v entry.Values) (string, error) {
	files, err := fromRoot(p, v.Files)
	if err != nil {
		return "", err
	}
	v.Files = files
	advise := errorlog.Advisor(ctx, p)
	added, err := errorlog.Add(p, v)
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
	in.Files = files
	advise := errorlog.Advisor(ctx, p)
	e, err := errorlog.Resolve(ctx, p, in.Entry, in.Values)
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
