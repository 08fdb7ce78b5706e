package worknotes

import (
	"context"
	"errors"

	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/search"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Hit is a note and how well it matches, from 0 to 1.
type Hit struct {
	ailog.Note
	Score float64 `json:"score"`
}

// Search answers a query from the notes alone.
func Search(ctx context.Context, p *project.Project, q search.Query) (hits []Hit, warnings []string, err error) {
	q.Kind = record.Work
	found, err := search.Find(ctx, p, q)
	for _, h := range found.Hits {
		note := ailog.Note{ID: h.ID, TS: h.Date, Agent: h.Agent, Tags: append([]string{}, h.Tags...), Msg: h.Body, Line: h.Line}
		hits = append(hits, Hit{note, h.Score})
	}
	return hits, found.Warnings, err
}

// Indexed says what Reindex did.
type Indexed struct {
	Entries  int      `json:"entries"`
	Model    string   `json:"model"`
	Storage  string   `json:"storage"`
	Warnings []string `json:"-"`
}

// Reindex builds the search cache again. With inline storage it first gives
// each note a vector by the model in use, where it has none.
func Reindex(ctx context.Context, p *project.Project, progress func(done, total int)) (Indexed, error) {
	settings, err := ailog.LoadSettings(p.Files)
	if err != nil {
		return Indexed{}, err
	}
	var warnings []string
	if settings.Storage == ailog.Inline {
		if err := embedAll(ctx, p, progress); errors.Is(err, errNoModel) {
			warnings = append(warnings, "no inline vectors were written: "+hint.Explain(err))
		} else if err != nil {
			return Indexed{}, err
		}
	}
	done, err := search.Reindex(ctx, p, record.Work, progress)
	return Indexed{done.Records, done.Model, settings.Storage, append(warnings, done.Warnings...)}, err
}
