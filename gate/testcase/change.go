package testcase

import (
	"slices"
	"strings"
	"unicode"
)

// File is a changed file's contents. A side that does not exist is empty.
type File struct {
	OldPath, Path string
	Old, New      string
}

// Placed is a test and the file that holds it.
type Placed struct {
	Path string
	Test
}

// ID is the test as a TEST field names it.
func (p Placed) ID() string {
	if p.Name == "" {
		return p.Path
	}
	return p.Path + Separator + p.Name
}

// Fate is what a change did to a test that was there before it.
type Fate struct {
	Old Placed
	// New is the test after the change, wherever it went, or nil if it is gone.
	New *Placed

	// beside is the text of the tests that the change adds or alters, where a part of this one may have gone.
	beside *string
}

// Line is one line of a test.
type Line struct {
	Number int
	Text   string
}

// Compare gives the fate of each test that the change deletes, moves, renames or alters.
func Compare(files []File) []Fate {
	var old, now []Placed
	for _, f := range files {
		before, after := outline(f.OldPath, f.Old), outline(f.Path, f.New)
		if f.OldPath == f.Path {
			before, after = withoutEqual(before, after), withoutEqual(after, before)
		}
		for _, t := range withOwnSkips(f.OldPath, before) {
			old = append(old, Placed{f.OldPath, t})
		}
		for _, t := range withOwnSkips(f.Path, after) {
			now = append(now, Placed{f.Path, t})
		}
	}
	var beside strings.Builder
	for _, t := range now {
		if !t.Skipped() {
			beside.WriteString(t.body())
		}
	}
	all := beside.String()
	fates := make([]Fate, len(old))
	for i := range old {
		fates[i] = Fate{Old: old[i], beside: &all}
	}
	taken := make([]bool, len(now))
	// The surest signs of being the same test go first.
	pair(fates, now, taken, func(t Placed) string { return t.Name + "\n" + t.body() })
	pair(fates, now, taken, Placed.ID)
	pair(fates, now, taken, Placed.body)
	pair(fates, now, taken, func(t Placed) string { return Leaf(t.Name) })
	pair(fates, now, taken, Placed.checks)
	pairAlike(fates, now, taken)
	pairReworded(fates, now, taken)
	return fates
}

// withoutEqual drops the tests that the other version has just as they are.
func withoutEqual(tests, other []Test) []Test {
	byName := map[string][]Test{}
	for _, t := range other {
		byName[t.Name] = append(byName[t.Name], t)
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t Test) bool {
		same := byName[t.Name]
		return slices.ContainsFunc(same[:min(len(same), maxCandidates)], func(o Test) bool {
			return t.Skips == o.Skips && slices.EqualFunc(t.lines, o.lines, func(a, b line) bool { return a.text == b.text })
		})
	})
}

// pair follows each test that is still missing to a new one with the same sign.
func pair(fates []Fate, now []Placed, taken []bool, sign func(Placed) string) {
	free := map[string][]int{}
	for i, t := range now {
		if !taken[i] {
			s := sign(t)
			free[s] = append(free[s], i)
		}
	}
	for i := range fates {
		if fates[i].New != nil {
			continue
		}
		if s := sign(fates[i].Old); s != "" && len(free[s]) > 0 {
			fates[i].New, taken[free[s][0]] = &now[free[s][0]], true
			free[s] = free[s][1:]
		}
	}
}

// maxCandidates is the number of tests past which a line or a name is too common to tell them apart.
const maxCandidates = 50

// pairAlike follows a test that was renamed and edited at once, or folded into another, by most of its lines.
func pairAlike(fates []Fate, now []Placed, taken []bool) {
	holders := map[uint64][]int{}
	for i, t := range now {
		for _, k := range t.keys() {
			if h := holders[k]; len(h) < maxCandidates && !slices.Contains(h, i) {
				holders[k] = append(h, i)
			}
		}
	}
	for i := range fates {
		if fates[i].New != nil {
			continue
		}
		shared, total := map[int]int{}, 0
		for _, k := range fates[i].Old.keys() {
			total += weight(k)
			for _, h := range holders[k] {
				shared[h] += weight(k)
			}
		}
		best := -1
		for h, n := range shared {
			// A test that has a past of its own shares much with its neighbours, so it must hold more.
			enough := 2*n >= total && !taken[h] || 4*n >= 3*total
			if enough && (best < 0 || n > shared[best] || n == shared[best] && h < best) {
				best = h
			}
		}
		if best >= 0 {
			fates[i].New = &now[best]
		}
	}
}

// pairReworded follows a test that was renamed and had most of its lines edited, by its words.
func pairReworded(fates []Fate, now []Placed, taken []bool) {
	const fewestWords = 15 // short tests all look alike
	var fresh []int
	words := map[int]map[string]bool{}
	for i := range now {
		if !taken[i] && len(fresh) < maxCandidates {
			fresh, words[i] = append(fresh, i), now[i].words()
		}
	}
	for i := range fates {
		if fates[i].New != nil || len(fresh) == 0 {
			continue
		}
		old, most := fates[i].Old.words(), fewestWords-1
		for _, candidate := range fresh {
			shared := 0
			for w := range old {
				if words[candidate][w] {
					shared++
				}
			}
			if shared > most && 4*shared >= 3*len(old) {
				fates[i].New, most = &now[candidate], shared
			}
		}
	}
}

func (t Test) words() map[string]bool {
	words := map[string]bool{}
	for _, l := range t.lines {
		for w := range strings.FieldsFuncSeq(l.text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			words[w] = true
		}
	}
	return words
}

// Silenced reports whether the change deletes the test, empties it, skips it or marks it as expected to fail.
func (f Fate) Silenced() bool { return f.New == nil || f.New.Skips > f.Old.Skips || f.Emptied() }

// Emptied reports whether the test is still there, with nothing left in it that could fail.
func (f Fate) Emptied() bool { return f.New != nil && f.New.isEmpty() && !f.Old.isEmpty() }

// Lost lists the test's lines that the change removes or alters, of those in only; nil stands for all.
// A line that is wrapped another way, or that moves to another test, is not lost.
func (f Fate) Lost(only []uint64) []Line {
	if f.New == nil || f.Old.body() == f.New.body() {
		return nil
	}
	kept := map[uint64]bool{}
	for _, k := range f.New.keys() {
		kept[k] = true
	}
	var lost []Line
	for _, l := range f.Old.lines {
		k := l.key()
		if k == 0 || kept[k] || only != nil && !slices.Contains(only, k) || f.isHead(l) {
			continue
		}
		if !strings.Contains(*f.beside, squeeze(l.text)) {
			lost = append(lost, Line{l.number, l.text})
		}
	}
	return lost
}

// isHead reports whether the line is the one that names the test, which checks nothing.
func (f Fate) isHead(l line) bool {
	return f.Old.Name != "" && len(f.Old.lines) > 1 && l.indent == f.Old.lines[0].indent && strings.Contains(l.text, Leaf(f.Old.Name))
}

// Probes are the keys under which a print of this test may be filed.
func (f Fate) Probes() []uint64 { return append(f.Old.keys(), nameKey(f.Old.Name, f.Old.Path)) }

// Is reports whether the test is the one that the print was taken from, perhaps since moved or renamed.
func (f Fate) Is(p Print) bool {
	if f.Old.Path == p.Path && f.Old.Name == p.Name {
		return true
	}
	keys := f.Old.keys()
	held, total, missing := 0, 0, 0
	for _, k := range p.Lines {
		total += weight(k)
		if slices.Contains(keys, k) {
			held += weight(k)
		} else {
			missing++
		}
	}
	if p.Name != "" && Leaf(f.Old.Name) == Leaf(p.Name) {
		return 2*held >= total
	}
	// Under another name, all but the line with the name must be there, or a test's sibling would pass for it.
	if p.New && p.Name != "" {
		return missing <= 1 && held > 0 && len(keys) <= 2*len(p.Lines)
	}
	return missing == 0 && held >= minEvidence
}

// Holds reports whether the test still checks what the fix had it check: it is the
// fix's own, or has most of the lines that the fix added to it.
func (f Fate) Holds(p Print) bool {
	keys, held := f.Old.keys(), 0
	for _, k := range p.Lines {
		if slices.Contains(keys, k) {
			held++
		}
	}
	return p.New || 2*held > len(p.Lines)
}

// minEvidence is the length of text that is unlikely to stand in another test by chance.
const minEvidence = 40
