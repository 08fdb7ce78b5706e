// Package search finds records by their words and by their meaning.
//
// Every record is scored by BM25 and by the cosine of its vector, both read
// from a cached index. The best few are then read again and compared with the
// query word by word.
package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/remote"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// DefaultTop is the number of hits for a query that names none.
const DefaultTop = 5

// The names of the methods that need no server.
const (
	BuiltIn  = "built-in"
	Keywords = "bm25"
)

// Query is a question and the records to ask it of. Empty filters pass everything.
type Query struct {
	Text string
	Top  int

	Kind          record.Kind
	Status, Agent string
	Tags          []string // a note needs one of them

	// KeywordsOnly ranks by BM25 alone.
	KeywordsOnly bool
	// Progress, if set, hears of records that have to be indexed first.
	Progress func(done, total int)

	offline bool // no remote model is sent another project's records
}

// Hit is a record and how well it matches, from 0 to 1.
type Hit struct {
	record.Record
	Score float64 `json:"score"`
}

// Result is the answer to a query.
type Result struct {
	Hits []Hit // the best first
	// Model is the remote model that ranked the hits, BuiltIn or Keywords.
	Model    string
	Warnings []string
}

// ErrNoWords is the answer to a query with nothing to look for.
var ErrNoWords = hint.New("the query has no letters or digits", "describe the problem in a few words")

// Find answers a query. When a remote model fails, the built-in one answers, and a warning says so.
func Find(ctx context.Context, p *project.Project, q Query) (Result, error) {
	asked := parseQuestion(q.Text)
	if len(asked.terms) == 0 {
		return Result{}, ErrNoWords
	}
	set := record.Open(p)
	defer set.Close()
	result := Result{Model: BuiltIn, Warnings: set.Warnings}
	candidates := q.filter(set)
	if len(candidates) == 0 {
		return result, nil
	}
	if q.Top <= 0 {
		q.Top = DefaultTop
	}

	index := openIndex(p, set)
	defer index.Close()
	_ = fillIndex(index, set, q.Progress) // without a cache, the next run only takes longer
	if asked.scan(index.Rows); !q.KeywordsOnly {
		asked.embed()
	}
	asked.scoreKeywords(index.Rows, candidates)

	var ranked []candidate
	switch {
	case q.KeywordsOnly:
		result.Model, ranked = Keywords, rank(candidates, 1, q.Top)
	case !q.offline && result.scoreRemotely(ctx, p, set, &q, candidates):
		ranked = rank(candidates, remoteKeywordShare, q.Top)
	default:
		asked.scoreMeaning(index.Rows, candidates)
		ranked = asked.rerank(set, index.Rows, rank(candidates, keywordShare, max(q.Top, shortlist)))
	}
	for _, c := range ranked[:min(len(ranked), q.Top)] {
		result.Hits = append(result.Hits, newHit(set.At(c.position), c.score))
	}
	return result, nil
}

func newHit(r record.Record, score float32) Hit {
	return Hit{r, math.Round(float64(min(max(score, 0), 1))*1000) / 1000}
}

// scoreRemotely reports whether a remote model is in use and has scored the candidates.
func (r *Result) scoreRemotely(ctx context.Context, p *project.Project, set *record.Set, q *Query, candidates []candidate) bool {
	client, err := remote.Choose(p.Files)
	if client != nil {
		store := openVectors(p, set, client)
		defer store.table.Close()
		if err = store.score(ctx, q, candidates); err == nil {
			if r.Model = client.Model; store.unsaved != nil {
				r.Warnings = append(r.Warnings, "the next search will embed these records again: "+store.unsaved.Error())
			}
		}
	}
	if err != nil {
		r.Warnings = append(r.Warnings, "answering from the built-in model: "+hint.Explain(err))
	}
	return client != nil && err == nil
}

func (q *Query) filter(set *record.Set) []candidate {
	candidates := make([]candidate, 0, set.Len())
	byLabel := q.Status != "" || q.Agent != "" || len(q.Tags) > 0
	for i := range set.Len() {
		if (q.Kind == "" || set.Kind(i) == q.Kind) && (!byLabel || q.admits(set.At(i))) {
			candidates = append(candidates, candidate{position: i})
		}
	}
	return candidates
}

func (q *Query) admits(r record.Record) bool {
	tagged := func(want string) bool {
		return slices.ContainsFunc(r.Tags, func(tag string) bool { return strings.EqualFold(tag, want) })
	}
	return (q.Status == "" || strings.EqualFold(r.Status, q.Status)) &&
		(q.Agent == "" || strings.EqualFold(r.Agent, q.Agent)) &&
		(len(q.Tags) == 0 || slices.ContainsFunc(q.Tags, tagged))
}

// Indexed says what Reindex did.
type Indexed struct {
	Records  int // those of the kind asked for
	Model    string
	Warnings []string
}

// Reindex builds the index again. With a remote model, it also embeds each
// record of one kind, or of any, that has no vector yet, and waits out rate
// limits. What was embedded before a failure is kept.
func Reindex(ctx context.Context, p *project.Project, kind record.Kind, progress func(done, total int)) (Indexed, error) {
	client, err := remote.Choose(p.Files)
	if err != nil {
		return Indexed{}, err
	}
	set := record.Open(p)
	defer set.Close()
	q := Query{Kind: kind}
	candidates := q.filter(set)
	done := Indexed{Records: len(candidates), Model: BuiltIn, Warnings: set.Warnings}

	index := openIndex(p, set)
	defer index.Close()
	for i := range index.Rows {
		index.Drop(i)
	}
	if client == nil {
		return done, fillIndex(index, set, progress)
	}
	if err := fillIndex(index, set, nil); err != nil {
		return done, err
	}
	done.Model, client.Patient = client.Model, true
	store := openVectors(p, set, client)
	defer store.table.Close()
	err = store.fill(ctx, candidates, client.Dimensions, progress)
	return done, errors.Join(err, store.unsaved)
}
