package report

import (
	"cmp"
	"slices"
	"strings"
)

// Spot is a folder or a file. A fix to several files in a folder counts once for that folder.
type Spot struct {
	Path        string  `json:"path"`
	Fixes       int     `json:"fixes"`
	Recurrences int     `json:"recurrences"`
	Children    []*Spot `json:"children,omitempty"`
	// Entries are the ids of a file's rows, newest first.
	Entries []string `json:"entries,omitempty"`

	rows   []*Row
	byName map[string]*Spot
}

// hotSpotsOf builds the tree of the files that the rows concern, and that are still there.
func hotSpotsOf(rows []*Row, since string) *Spot {
	root := &Spot{}
	for _, r := range rows {
		if !r.isFix() && len(r.Seen) == 0 {
			continue
		}
		for _, file := range r.Files {
			if r.gone[file] {
				continue
			}
			at := root
			at.count(r, since)
			for name := range strings.SplitSeq(strings.Trim(file, "/"), "/") {
				at = at.child(name)
				at.count(r, since)
			}
			if n := len(at.Entries); n == 0 || at.Entries[n-1] != r.ID {
				at.Entries = append(at.Entries, r.ID)
			}
		}
	}
	root.tidy()
	return root
}

func (s *Spot) count(r *Row, since string) {
	if len(s.rows) > 0 && s.rows[len(s.rows)-1] == r {
		return
	}
	s.rows = append(s.rows, r)
	s.Recurrences += r.recurrences(since)
	if r.isFix() {
		s.Fixes++
	}
}

func (s *Spot) child(name string) *Spot {
	if s.byName[name] == nil {
		if s.byName == nil {
			s.byName = map[string]*Spot{}
		}
		s.byName[name] = &Spot{Path: strings.TrimPrefix(s.Path+"/"+name, "/")}
		s.Children = append(s.Children, s.byName[name])
	}
	return s.byName[name]
}

// tidy puts the hottest first, and passes over a folder that holds only one thing.
func (s *Spot) tidy() {
	for i, c := range s.Children {
		for len(c.Children) == 1 && len(c.Entries) == 0 {
			c = c.Children[0]
		}
		c.tidy()
		s.Children[i] = c
	}
	slices.SortFunc(s.Children, hotter)
}

func (s *Spot) heat() int { return s.Fixes + s.Recurrences }

func hotter(a, b *Spot) int { return cmp.Or(b.heat()-a.heat(), cmp.Compare(a.Path, b.Path)) }

// hottest lists the n files with most fixes and recurrences.
func (s *Spot) hottest(n int) []*Spot {
	var files []*Spot
	for _, c := range s.Children {
		if len(c.Children) == 0 {
			files = append(files, c)
		} else {
			files = append(files, c.hottest(n)...)
		}
	}
	slices.SortFunc(files, hotter)
	return files[:min(n, len(files))]
}
