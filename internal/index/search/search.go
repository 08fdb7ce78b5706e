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
	"sort"
	"strings"

	"github.com/errlog-dev/errlog/internal/index/fixindex"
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
	opened := make(chan history, 1)
	go func() { opened <- q.openHistory(ctx, p) }()
	set := record.Open(p)
	defer set.Close()
	written := set.Len()
	past := <-opened
	defer past.Close()
	if past.err == nil && q.wantsPastFixes() {
		past.err = set.AddPastFixes(ctx, p, past.View)
	}
	result := Result{Model: BuiltIn, Warnings: set.Warnings}
	if past.err != nil {
		result.Warnings = append(result.Warnings, hint.Explain(past.err))
	}
	candidates := q.filter(set)
	if len(candidates) == 0 {
		return result, nil
	}
	if q.Top <= 0 {
		q.Top = DefaultTop
	}

	// Past fixes have a file of their own, which a search for another kind leaves as it is.
	keys := set.Keys()
	index := openIndex(p, "index", keys[:written])
	defer index.Close()
	_ = fillIndex(index, set, 0, q.Progress) // without a cache, the next run only takes longer
	rows := index.Rows
	if len(keys) > written {
		pastIndex := openIndex(p, "index-past-fixes", keys[written:])
		defer pastIndex.Close()
		_ = fillIndex(pastIndex, set, written, q.Progress)
		rows = slices.Concat(rows, pastIndex.Rows)
	}
	asked.scan(rows)
	if !q.KeywordsOnly {
		asked.embed()
	}
	asked.scoreKeywords(rows, candidates)

	// The messages of past fixes are never sent to a server.
	firstPast := sort.Search(len(candidates), func(i int) bool { return candidates[i].past })
	var ranked []candidate
	switch {
	case q.KeywordsOnly:
		result.Model, ranked = Keywords, rank(candidates, 1, q.Top)
	case !q.offline && firstPast > 0 && result.scoreRemotely(ctx, p, set, &q, candidates[:firstPast]):
		asked.scoreMeaning(rows, candidates[firstPast:])
		ranked = rank(candidates, remoteKeywordShare, q.Top)
	default:
		asked.scoreMeaning(rows, candidates)
		ranked = asked.rerank(set, rows, rank(candidates, keywordShare, max(q.Top, shortlist)))
	}
	for _, c := range ranked[:min(len(ranked), q.Top)] {
		result.Hits = append(result.Hits, newHit(set.At(c.position), c.score))
	}
	shown := make([]*record.Record, len(result.Hits))
	for i := range shown {
		shown[i] = &result.Hits[i].Record
	}
	if err := set.SetOutcomes(ctx, past.View, shown...); err != nil {
		result.Warnings = append(result.Warnings, hint.Explain(err))
	}
	return result, nil
}

// history is the fixes in git's history, or why some may be missing.
type history struct {
	*fixindex.View
	err error
}

// wantsPastFixes reports whether a past fix could pass the filters.
func (q *Query) wantsPastFixes() bool {
	return (q.Kind == "" || q.Kind == record.Fix) && q.Status == "" && q.Agent == "" && len(q.Tags) == 0
}

// openHistory reads only as much as the query can use.
func (q *Query) openHistory(ctx context.Context, p *project.Project) (h history) {
	if q.offline || q.Kind == record.Work || q.Kind == record.Decision {
		return history{View: &fixindex.View{}}
	}
	depth := fixindex.Logged
	if q.wantsPastFixes() {
		depth = fixindex.All
	}
	h.View, h.err = fixindex.AtHead(ctx, p, depth, q.Progress)
	return h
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
			candidates = append(candidates, candidate{position: i, past: set.Kind(i) == record.Fix})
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

	index := openIndex(p, "index", set.Keys())
	defer index.Close()
	for i := range index.Rows {
		index.Drop(i)
	}
	if client == nil {
		return done, fillIndex(index, set, 0, progress)
	}
	if err := fillIndex(index, set, 0, nil); err != nil {
		return done, err
	}
	done.Model, client.Patient = client.Model, true
	store := openVectors(p, set, client)
	defer store.table.Close()
	err = store.fill(ctx, candidates, client.Dimensions, progress)
	return done, errors.Join(err, store.unsaved)
}
