package testcase

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Print is what a fix gave one test. It finds the test again after a move or a rename.
type Print struct {
	Path, Name string
	// Lines are the keys of the lines that the fix added to the test.
	Lines []uint64
	// New is true if the fix added the whole test.
	New bool
	// Skips are those that the test had then, such as for one platform.
	Skips int
}

// Gave lists the tests that a change to a file adds or extends.
func Gave(path, old, now string) []Print {
	before, after := outline(path, old), outline(path, now)
	before, after = withoutEqual(before, after), withoutEqual(after, before)
	had := map[string]map[uint64]int{}
	for _, t := range before {
		if had[t.Name] == nil {
			had[t.Name] = map[uint64]int{}
		}
		for _, k := range t.keys() {
			had[t.Name][k]++
		}
	}
	bodies, skips := map[string]bool{}, map[string]int{}
	for _, t := range withOwnSkips(path, before) {
		bodies[t.body()], skips[t.Name] = true, t.Skips
	}
	var prints []Print
	for _, t := range withOwnSkips(path, after) {
		counts, existed := had[t.Name]
		p := Print{Path: path, Name: t.Name, New: !existed, Skips: t.Skips}
		for _, k := range t.keys() {
			if counts[k] > 0 {
				counts[k]--
			} else {
				p.Lines = append(p.Lines, k)
			}
		}
		silenced := existed && t.Skips > skips[t.Name]
		if len(p.Lines) > 0 && !bodies[t.body()] && !silenced {
			prints = append(prints, p)
		}
	}
	return prints
}

// Probes are the keys under which to file the print. A test that it matches has one of them among its own.
func (p Print) Probes() []uint64 {
	longest := slices.SortedFunc(slices.Values(p.Lines), func(a, b uint64) int { return weight(b) - weight(a) })
	return append(slices.Clip(longest[:min(len(longest), 3)]), nameKey(p.Name, p.Path))
}

// Leaf is a test's own name, without those of its groups.
func Leaf(name string) string {
	if i := strings.LastIndex(name, Separator); i >= 0 {
		return name[i+len(Separator):]
	}
	return name
}

// Names reports whether a name that a person or a runner gave stands for a test of the source.
// Either may have more groups before it, and a runner adds parameters or a subtest after it.
func Names(given, test string) bool {
	if strings.HasSuffix(Separator+test, Separator+given) || strings.HasSuffix(given, Separator+test) {
		return true
	}
	if i := strings.LastIndexAny(given, "[/"); i > 0 {
		return Names(given[:i], test)
	}
	return false
}

func nameKey(name, path string) uint64 {
	if name == "" {
		name = path
	}
	return xxhash.Sum64String("test " + Leaf(name))
}

// squeeze drops what formatters change: spaces, the kind of quote, and closing commas and semicolons.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case ' ', '\t', ',', ';':
			return -1
		case '\'':
			return '"'
		}
		return r
	}, text)
}

// key stands for a line, and has its length in the low byte. It is zero for lone punctuation.
func (l line) key() uint64 {
	s := squeeze(l.text)
	if s == "end" || strings.Trim(s, "(){}[]\"`") == "" {
		return 0
	}
	return xxhash.Sum64String(s)<<8 | uint64(min(len(s), 0xff))
}

func weight(key uint64) int { return int(key & 0xff) }

func (t Test) keys() []uint64 {
	keys := make([]uint64, 0, len(t.lines))
	for _, l := range t.lines {
		if k := l.key(); k != 0 {
			keys = append(keys, k)
		}
	}
	return keys
}

// body is the test's text without its layout and its name, which is the same after a move, a rename or a formatter.
func (t Test) body() string {
	var b strings.Builder
	for _, l := range t.lines {
		b.WriteString(squeeze(l.text))
	}
	return strings.Replace(b.String(), squeeze(Leaf(t.Name)), "", 1)
}
