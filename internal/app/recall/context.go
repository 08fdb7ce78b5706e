package recall

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// exact is the closeness of a record that names the very file.
const exact = 1 << 16

// subject is a file or folder that was asked about, under one of its names.
type subject struct {
	name   string
	folder bool // or gone, so that it may have been one
}

// Found is the records about some files, best first. An Item is made on demand,
// because that looks at the disk and a budget shows only the first few.
type Found struct {
	m    *Memory
	hits []hit
}

type hit struct {
	*record.Record
	closeness int
}

// Len is the number of records.
func (f Found) Len() int { return len(f.hits) }

// At returns one record.
func (f Found) At(i int) Item {
	f.m.outcomes(f.hits[i : i+1])
	return f.m.item(*f.hits[i].Record)
}

// Items returns them all.
func (f Found) Items() []Item {
	items := make([]Item, f.Len())
	f.m.outcomes(f.hits)
	for i := range items {
		items[i] = f.m.item(*f.hits[i].Record)
	}
	return items
}

// About finds the errors, standing decisions and, after those, past fixes that
// concern these files or folders, given from the root. With kinds, it finds only those.
func (m *Memory) About(ctx context.Context, paths []string, kinds ...record.Kind) Found {
	found := Found{m: m}
	subjects := sync.OnceValue(func() []subject { return m.subjects(paths) })
	depth := fixindex.Logged
	if len(kinds) == 0 || slices.Contains(kinds, record.Fix) {
		depth = fixindex.All
	}
	fixed := sync.OnceValue(func() fixed { return m.fixedIn(ctx, subjects(), depth) })
	var patterns []string
	for i := range m.records.Len() {
		kind := m.records.Kind(i)
		if len(kinds) > 0 && !slices.Contains(kinds, kind) {
			continue
		}
		if patterns = m.records.Files(i, patterns); len(patterns) > 0 {
			if n := closeness(kind, patterns, subjects()); n > 0 {
				if r := m.records.At(i); !r.Superseded {
					found.hits = append(found.hits, hit{new(r), n})
				}
			}
		} else if kind == record.Error && fixed().files[i] != nil {
			r := m.records.At(i)
			r.Files = fixed().files[i]
			found.hits = append(found.hits, hit{&r, exact - 1})
		}
	}
	slices.Reverse(found.hits) // of two alike, the later is the better
	slices.SortStableFunc(found.hits, func(a, b hit) int {
		return cmp.Or(b.closeness-a.closeness, urgency(b.Record)-urgency(a.Record),
			len(a.Files)-len(b.Files), strings.Compare(b.Date, a.Date))
	})
	if depth == fixindex.All {
		for _, l := range slices.Backward(fixed().past) {
			found.hits = append(found.hits, hit{Record: new(record.FromFix(l))})
		}
	}
	return found
}

// subjects adds each file's former names, unless another file has taken them.
func (m *Memory) subjects(paths []string) []subject {
	var all []subject
	for _, name := range paths {
		info, err := os.Stat(m.p.Files.Path(name))
		all = append(all, subject{name, err != nil || info.IsDir()})
		for _, former := range m.renames().former(name) {
			if !m.exists(former) {
				all = append(all, subject{name: former})
			}
		}
	}
	return all
}

// closeness is zero for a record about other files, and grows with how
// narrowly it picks out one of the subjects.
func closeness(kind record.Kind, patterns []string, subjects []subject) int {
	matcher := pathmatch.Rooted
	if kind == record.Error {
		matcher = pathmatch.Files
	}
	best := 0
	for i := range patterns {
		pattern := pathmatch.Normal(patterns[i])
		fixed := fixedPart(pattern)
		for _, s := range subjects {
			switch {
			case pattern == s.name:
				return exact
			case s.folder && (s.name == "." || strings.HasPrefix(pattern, s.name+"/")):
				best = max(best, exact-1)
			case strings.HasPrefix(s.name, fixed) && matcher(patterns[i:i+1]).Match(s.name):
				best = max(best, 1+len(strings.ReplaceAll(pattern, "*", "")))
			}
		}
	}
	return best
}

// urgency puts first what an editor is most likely to run into.
func urgency(r *record.Record) int {
	switch {
	case r.Archived:
		return 0
	case r.Kind == record.Error && (r.Status != "FIXED" || len(r.Seen) > 0):
		return 3
	case r.Kind == record.Error || r.Risk != "" || r.Attention != "":
		return 2
	}
	return 1
}
