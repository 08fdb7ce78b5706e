package undo

// This file tells whether the lines of a fix are still there, without judging what took their place.

import "slices"

// Touches lists the lines of a fix that the change removes or rewrites. Where the fix only
// removed lines, it lists a line that the change puts in their place.
func (c *Change) Touches(fix Fix) []Shown {
	with := c.compare(fix)
	return show(with.eachHunk(with.touched))
}

func (c comparison) touched(h *Hunk, f *file) (undone, bool) {
	u := undone{Hunk: h, from: f, into: f}
	if len(h.Added) == 0 && len(c.own(h.Removed)) > 0 && f.holds(h) && f.pairs[[2]Key{h.Before, h.After}] < 0 {
		// Both neighbours stay, and so there is something new between them.
		if f.net[h.Before] == 0 && f.net[h.After] == 0 {
			for _, l := range f.fresh() {
				if f.pairs[[2]Key{h.Before, l.key}] > 0 && !isImport(l.text) {
					u.back = []Key{l.key}
				}
			}
		}
	}
	fixed := h.fixed()
	for i, k := range h.Added {
		if !c.goes(f, k) || c.moved[k] || isImport(textOf(f.old, k)) {
			continue
		}
		// A common line is the fix's only if the lines beside it say so.
		above, below := f.pairs[[2]Key{fixed[i], k}] < 0, f.pairs[[2]Key{k, fixed[i+2]}] < 0
		known := f.unique(k) && (above || below)
		if f.holds(h) {
			known = f.unique(k) || (above && below)
		}
		if known {
			u.gone = append(u.gone, k)
		}
	}
	return u, len(u.gone)+len(u.back) > 0
}

// State is what has become of a fix.
type State string

// The states of a fix.
const (
	InPlace   State = "in place"  // two thirds of it stand as it left them
	Rewritten State = "rewritten" // other code stands in its place, or it has moved, or its files are gone
	Undone    State = "undone"    // half of it is as it was before the fix
)

// Files is one version of a project's files. It reads each only once, however many fixes it is asked about.
type Files struct {
	unchanged *Change
	keys      map[string][]Key
}

// NewFiles takes a function that gives a file's contents by the path that a fix knew, or "".
func NewFiles(contents func(path string) string) *Files {
	return &Files{NewChange(nil, contents), map[string][]Key{}}
}

// StateOf tells what has become of a fix.
func (v *Files) StateOf(f Fix) State {
	c := v.unchanged.compare(f)
	standing, undone := 0, 0
	for i := range f {
		h := &f[i]
		if v.keys[h.Path] == nil {
			v.keys[h.Path] = keys(c.home(h.Path))
		}
		lines := v.keys[h.Path]
		present := slices.DeleteFunc(slices.Clone(h.Added), func(k Key) bool { return !slices.Contains(lines, k) })
		switch {
		case weigh(lines) == 0: // a file that is gone has no old lines either
		case hasRun(lines, h.fixed()):
			standing += h.size()
		case h.wasRestoredIn(lines) && (len(c.own(h.Added)) == 0 || !most(weigh(present), weigh(h.Added))):
			undone += h.size()
		case most(weigh(present), weigh(h.Added)):
			standing += h.size()
		}
	}
	switch {
	case undone > 0 && 2*undone >= f.Size():
		return Undone
	case most(standing, f.Size()):
		return InPlace
	}
	return Rewritten
}

// wasRestoredIn reports whether a file has the hunk's place as it was before the fix.
func (h *Hunk) wasRestoredIn(lines []Key) bool {
	old := h.unfixed()
	if weigh(h.Removed) < minRare {
		return hasRun(lines, old)
	}
	return hasRun(lines, old[1:]) || hasRun(lines, old[:len(old)-1])
}

func hasRun(lines, run []Key) bool {
	for i := 0; i+len(run) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(run)], run) {
			return true
		}
	}
	return false
}
