package undo

import (
	"maps"
	"slices"

	"github.com/errlog-dev/errlog/internal/edit/splice"
)

// Change is a commit, ready to be compared with fixes.
type Change struct {
	files []*file
	net   map[Key]int // over all files, so that a line which moved counts for nothing
	// The files by their old and new paths, and by the pairs of neighbours that they gain or lose.
	byPath map[string][]*file
	byPair map[[2]Key][]*file

	before func(path string) string
	homes  map[string][]line
}

type file struct {
	Edit
	read     func(name, src string) []line // linesOf, or nested
	old, new []line                        // from the first line that differs to the last, with one more at each end
	// net is how many more times each line stands in the new version than in the
	// old, and pairs is the same for two lines in a row.
	net   map[Key]int
	pairs map[[2]Key]int

	// Made when first asked for.
	whole   []line
	counts  map[Key]int
	added   []freshLine
	deleted [][]Key
}

// NewChange compares the two sides of each edit. To follow a fix that has moved, it may
// ask for the contents of other files from before the change, which are "" if there is no such file.
func NewChange(edits []Edit, before func(path string) string) *Change {
	c := &Change{before: before, homes: map[string][]line{}, net: map[Key]int{}, byPath: map[string][]*file{}, byPair: map[[2]Key][]*file{}}
	for _, e := range edits {
		if isGenerated(e.New) {
			continue
		}
		f := &file{Edit: e, read: linesOf}
		f.old, f.new = differingLines(e)
		c.add(f)
		if nests(e.Path) && e.Old != "" && e.New != "" {
			f = &file{Edit: e, read: nested}
			f.old, f.new = trimShared(nested(e.Path, e.Old), nested(e.Path, e.New))
			c.add(f)
		}
	}
	return c
}

func (c *Change) add(f *file) {
	f.net, f.pairs = map[Key]int{}, map[[2]Key]int{}
	f.tally(f.old, -1)
	f.tally(f.new, +1)
	maps.DeleteFunc(f.net, func(_ Key, n int) bool { return n == 0 })
	maps.DeleteFunc(f.pairs, func(_ [2]Key, n int) bool { return n == 0 })
	for k, n := range f.net {
		c.net[k] += n
	}
	for pair := range f.pairs {
		c.byPair[pair] = append(c.byPair[pair], f)
	}
	c.byPath[f.Path] = append(c.byPath[f.Path], f)
	if f.OldPath != f.Path {
		c.byPath[f.OldPath] = append(c.byPath[f.OldPath], f)
	}
	c.files = append(c.files, f)
}

// home is the lines that a fix's own file had before the change.
func (c *Change) home(path string) []line {
	if c.homes[path] == nil {
		src := c.before(path)
		c.homes[path] = linesOf(path, src)
		if nests(path) {
			c.homes[path] = append(c.homes[path], nested(path, src)...)
		}
	}
	return c.homes[path]
}

// near lists the hunk's own file if that changes, and then those in which one of its edges does.
func (c *Change) near(h *Hunk) []*file {
	files := slices.Clip(c.byPath[h.Path])
	for _, pair := range h.edges() {
		for _, f := range c.byPair[pair] {
			if !slices.Contains(files, f) {
				files = append(files, f)
			}
		}
	}
	return files
}

// goes reports whether the change removes a line from a file, and does not only move it.
func (c *Change) goes(f *file, k Key) bool { return f.net[k] < 0 && c.net[k] < 0 }

// unique reports whether a line is long, and goes from every place that it had in the file.
func (f *file) unique(k Key) bool { return k.weight() >= minUnique && f.oldCount(k) == -f.net[k] }

// gaps lists the runs of lines that are deleted with nothing in their place.
func (f *file) gaps() [][]Key {
	if f.deleted == nil && f.New != "" {
		old := keys(f.old)
		f.deleted = [][]Key{}
		for _, d := range splice.Diff(old, keys(f.new)) {
			if d.ReplStart == d.ReplEnd {
				f.deleted = append(f.deleted, old[d.Start:d.End])
			}
		}
	}
	return f.deleted
}

func (f *file) tally(lines []line, sign int) {
	for i, l := range lines {
		f.net[l.key] += sign
		if i > 0 {
			f.pairs[[2]Key{lines[i-1].key, l.key}] += sign
		}
	}
}

// changed is the number of lines that were added to the file or removed from it.
func (f *file) changed() int {
	n := 0
	for _, d := range f.net {
		n += abs(d)
	}
	return n
}

// all is the lines of the old version.
func (f *file) all() []line {
	if f.whole == nil {
		f.whole = f.read(f.OldPath, f.Old)
	}
	return f.whole
}

func (f *file) oldCount(k Key) int {
	if f.counts == nil {
		f.counts = make(map[Key]int, len(f.all()))
		for _, l := range f.all() {
			f.counts[l.key]++
		}
	}
	return f.counts[k]
}

// index finds a line by its key, or gives -1.
func index(lines []line, k Key) int {
	return slices.IndexFunc(lines, func(l line) bool { return l.key == k })
}

// textOf gives the text of a line that is known to be among the lines.
func textOf(lines []line, k Key) string { return lines[index(lines, k)].text }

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
	line
	tokens  []string
	follows bool // the line before it is new too
}

func (f *file) fresh() []freshLine {
	if f.added == nil {
		for i, l := range f.new {
			if f.net[l.key] > 0 {
				f.added = append(f.added, freshLine{l, tokens(l.text), i > 0 && f.net[f.new[i-1].key] > 0})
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
