package undo

import (
	"maps"
	"slices"
	"strings"
)

// Change is a commit, ready to be compared with fixes.
type Change struct {
	files []*file
	net   map[Key]int // over all files, so that a line which moved counts for nothing
}

type file struct {
	Edit
	all      []line // of the old version
	old, new []line // from the first line that differs to the last, with one more at each end
	// net is how many more times each line stands in the new version than in the
	// old, and pairs is the same for two lines in a row.
	net   map[Key]int
	pairs map[[2]Key]int

	// Made when first asked for.
	counts map[Key]int
	added  []freshLine
}

// NewChange compares the two sides of each edit.
func NewChange(edits []Edit) *Change {
	c := &Change{net: map[Key]int{}}
	for _, e := range edits {
		f := &file{Edit: e, all: linesOf(e.OldPath, e.Old), net: map[Key]int{}, pairs: map[[2]Key]int{}}
		f.old, f.new = differing(f.all, linesOf(e.Path, e.New))
		f.tally(f.old, -1)
		f.tally(f.new, +1)
		maps.DeleteFunc(f.net, func(_ Key, n int) bool { return n == 0 })
		maps.DeleteFunc(f.pairs, func(_ [2]Key, n int) bool { return n == 0 })
		for k, n := range f.net {
			c.net[k] += n
		}
		c.files = append(c.files, f)
	}
	return c
}

func (f *file) tally(lines []line, sign int) {
	for i, l := range lines {
		f.net[l.key] += sign
		if i > 0 {
			f.pairs[[2]Key{lines[i-1].key, l.key}] += sign
		}
	}
}

// Disturbed lists the lines that were added or removed, or that have a new line beside them.
func (c *Change) Disturbed() []Key {
	var ks []Key
	for _, f := range c.files {
		for pair := range f.pairs {
			ks = append(ks, pair[0], pair[1])
		}
	}
	slices.Sort(ks)
	return slices.Compact(ks)
}

// changed is the number of lines that were added to the file or removed from it.
func (f *file) changed() int {
	n := 0
	for _, d := range f.net {
		n += abs(d)
	}
	return n
}

func (f *file) oldCount(k Key) int {
	if f.counts == nil {
		f.counts = make(map[Key]int, len(f.all))
		for _, l := range f.all {
			f.counts[l.key]++
		}
	}
	return f.counts[k]
}

// index finds a line by its key, or gives -1.
func index(lines []line, k Key) int {
	return slices.IndexFunc(lines, func(l line) bool { return l.key == k })
}

// reworded reports whether a removed line is still among the new ones, edited or
// wrapped another way. The lines that the fix had removed do not count as such.
func (f *file) reworded(k Key, removed map[Key]bool) bool {
	want := tokensOf(f.old, k)
	var run []string // the tokens of the new lines in a row
	for _, have := range f.fresh() {
		if removed[have.key] || !have.follows {
			run = run[:0]
		}
		if removed[have.key] {
			continue
		}
		run = append(run[max(0, len(run)-2*len(want)):], have.tokens...)
		if n := shared(want, have.tokens); 10*n >= 3*(len(want)+len(have.tokens)) || (len(want) > 1 && shared(want, run) == len(want)) {
			return true
		}
	}
	return false
}

// freshLine is a line that the change adds.
type freshLine struct {
	key     Key
	tokens  []string
	follows bool // the line before it is new too
}

func (f *file) fresh() []freshLine {
	if f.added == nil {
		for i, l := range f.new {
			if f.net[l.key] > 0 {
				f.added = append(f.added, freshLine{l.key, tokens(l.text), i > 0 && f.net[f.new[i-1].key] > 0})
			}
		}
	}
	return f.added
}

// replaced reports whether a new line that starts with the same word stands where a removed line stood.
func (f *file) replaced(k Key) bool {
	i := index(f.old, k)
	if i < 1 || i == len(f.old)-1 {
		return false
	}
	for j := 1; j < len(f.new)-1; j++ {
		if l := f.new[j]; f.net[l.key] > 0 && f.new[j-1].key == f.old[i-1].key && f.new[j+1].key == f.old[i+1].key {
			return tokens(l.text)[0] == tokens(f.old[i].text)[0]
		}
	}
	return false
}

func tokens(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
}

// tokensOf gives the tokens of a line that is known to be among the lines.
func tokensOf(lines []line, k Key) []string { return tokens(lines[index(lines, k)].text) }

// shared counts the tokens of a that b has too.
func shared(a, b []string) int {
	n := 0
	for _, t := range a {
		if slices.Contains(b, t) {
			n++
		}
	}
	return n
}
