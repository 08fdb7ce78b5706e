package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/remote"
	"github.com/errlog-dev/errlog/internal/project"
)

// saveEvery bounds what is lost when a long run is interrupted.
const saveEvery = 10 * time.Second

// vectorStore holds one remote model's vectors of the records, packed. Each
// server, model and length has a file of its own, so no two are ever compared.
type vectorStore struct {
	project *project.Project
	set     *record.Set
	client  *remote.Client
	table   *cache.Table
	unsaved error
}

func openVectors(p *project.Project, set *record.Set, c *remote.Client) *vectorStore {
	model := fmt.Sprintf("%q %q %d", c.URL, c.Model, c.Dimensions)
	name := fmt.Sprintf("vectors-%016x", xxhash.Sum64String(model))
	// These cost money, so they outlive a new build of errlog.
	return &vectorStore{project: p, set: set, client: c, table: cache.Open(p, name, model, set.Keys())}
}

// score gives each candidate its cosine, after embedding those that are new.
func (s *vectorStore) score(ctx context.Context, q *Query, candidates []candidate) error {
	query, err := s.client.Query(ctx, q.Text)
	if err != nil {
		return err
	}
	if err := s.fill(ctx, candidates, len(query), q.Progress); err != nil {
		return err
	}
	scoreCosines(pack(nil, query), s.table.Rows, candidates)
	return nil
}

// fill gives each candidate a vector of this length, or of any if that is 0.
func (s *vectorStore) fill(ctx context.Context, candidates []candidate, length int, progress func(done, total int)) error {
	var missing []int
	for _, c := range candidates {
		// Another length means that the server has put a new model under the old name.
		if row := s.table.Rows[c.position]; row == nil || length > 0 && len(row) != scaleSize+length {
			s.table.Drop(c.position)
			missing = append(missing, c.position)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	defer func() { s.unsaved = s.table.Save() }()

	missing = s.takeInline(missing, length)
	texts := make([]string, len(missing))
	for n, i := range missing {
		if r := s.set.At(i); r.Kind == record.Work {
			texts[n] = r.Body // as for an inline vector
		} else {
			headline, rest := r.Text()
			texts[n] = headline + "\n" + rest
		}
	}
	var odd error
	tick, saved := counter(len(missing), progress), time.Now()
	err := s.client.Documents(ctx, texts, func(n int, vector []float32) {
		if length = cmp.Or(length, len(vector)); len(vector) == length {
			s.table.Rows[missing[n]] = pack(nil, vector)
		} else {
			odd = fmt.Errorf("%s gave vectors of %d and of %d values", s.client.Model, length, len(vector))
		}
		if tick(); time.Since(saved) > saveEvery {
			s.unsaved, saved = s.table.Save(), time.Now()
		}
	})
	return cmp.Or(err, odd)
}

// takeInline uses the vectors that this model left in the work log, and returns the records still without one.
func (s *vectorStore) takeInline(missing []int, length int) []int {
	if !slices.ContainsFunc(missing, func(i int) bool { return s.set.Kind(i) == record.Work }) {
		return missing
	}
	// If either cannot be read, the notes are embedded like any other record.
	notes, _, _ := ailog.Load(s.project.Files)
	settings, _ := ailog.LoadSettings(s.project.Files)
	byMessage := map[string]*ailog.Note{}
	for i := range notes {
		if notes[i].HasVector() {
			byMessage[notes[i].Msg] = &notes[i]
		}
	}
	return slices.DeleteFunc(missing, func(i int) bool {
		note := byMessage[s.set.At(i).Body]
		if note == nil || s.set.Kind(i) != record.Work {
			return false
		}
		vector, model := note.Vector()
		usable := cmp.Or(model, settings.Model) == s.client.Model && len(vector) > 0 && (length == 0 || len(vector) == length)
		if usable {
			s.table.Rows[i] = pack(nil, vector)
		}
		return usable
	})
}
