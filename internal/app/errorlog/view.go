package errorlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// View is an entry as JSON shows it.
type View struct {
	ID string `json:"id"`
	entry.Values
	Archived bool   `json:"archived"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	gate.Outcome
}

// ViewOf gives an entry's view, in which an empty list is [] and not null.
func ViewOf(e *entry.Entry) View {
	view := View{ID: e.ID(), Values: e.Values, Archived: e.Archived, Path: e.File.Path, Line: e.Line}
	for _, spec := range entry.Specs() {
		if spec.List != nil && *spec.List(&view.Values) == nil {
			*spec.List(&view.Values) = []string{}
		}
	}
	return view
}

// ViewsOf is ViewOf for a list.
func ViewsOf(entries []*entry.Entry) []View {
	views := make([]View, len(entries))
	for i, e := range entries {
		views[i] = ViewOf(e)
	}
	return views
}

// Filter chooses entries. Its zero value takes all that are not archived.
type Filter struct {
	Statuses []string
	Files    []string // paths from the root; a folder stands for what is in it
	Archived bool
	// Gone, if set, keeps only the entries that name files, and none that it is false of.
	Gone func(file string) bool
}

// List gives the entries that pass the filter, in the order of the log.
func List(log entry.Log, f Filter) []*entry.Entry {
	var list []*entry.Entry
	asked := pathmatch.Files(f.Files)
	for e := range log.All() {
		hasStatus := func(s string) bool { return strings.EqualFold(s, e.Status) }
		if (e.Archived && !f.Archived) || (len(f.Statuses) > 0 && !slices.ContainsFunc(f.Statuses, hasStatus)) {
			continue
		}
		if f.Gone != nil && (len(e.Files) == 0 || slices.ContainsFunc(e.Files, func(file string) bool { return !f.Gone(file) })) {
			continue
		}
		if len(f.Files) == 0 || slices.ContainsFunc(e.Files, asked.Match) || slices.ContainsFunc(f.Files, pathmatch.Files(e.Files).Match) {
			list = append(list, e)
		}
	}
	return list
}

// Stats sums a log up.
type Stats struct {
	Entries     int            `json:"entries"`
	Archived    int            `json:"archived"`
	Statuses    map[string]int `json:"statuses"`
	Recurrences int            `json:"recurrences"`
	Recurring   []Tally        `json:"recurring"` // AREAs, by the times they came back
	Files       []Tally        `json:"files"`     // by the number of entries
}

// Tally is a count of something.
type Tally struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Summarize counts the entries that were logged or came back since a date, which may be empty. Archived ones count too.
func Summarize(log entry.Log, since string) Stats {
	const most = 10
	s := Stats{Statuses: map[string]int{}}
	recurring, files := map[string]int{}, map[string]int{}
	for e := range log.All() {
		seen := slices.DeleteFunc(slices.Clone(e.Seen), func(date string) bool { return date < since })
		if e.Date < since && len(seen) == 0 {
			continue
		}
		s.Entries++
		s.Statuses[e.Status]++
		if e.Archived {
			s.Archived++
		}
		if len(seen) > 0 {
			s.Recurrences += len(seen)
			recurring[e.Area] += len(seen)
		}
		for _, path := range e.Files {
			files[path]++
		}
	}
	s.Recurring, s.Files = Top(recurring, most), Top(files, most)
	return s
}

// Top lists the n largest counts, largest first.
func Top(counts map[string]int, n int) []Tally {
	top := []Tally{}
	for name, count := range counts {
		top = append(top, Tally{name, count})
	}
	slices.SortFunc(top, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return top[:min(n, len(top))]
}
