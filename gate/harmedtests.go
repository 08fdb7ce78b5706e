package gate

// This file finds the tests of fixes that a commit deletes, skips or alters, for the test rule to judge.

import (
	"fmt"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/gate/undo"
)

// harmedTest is a test that guards an entry, and that the commit silences or alters.
type harmedTest struct {
	testcase.Fate
	parent Parent
	entry  *entry.Entry
	// listed is true if the entry's TEST names it. If not, it only came with the fix.
	listed bool
	// fix is the commit that gave the test its lines, if one is known.
	fix  *Link
	lost []testcase.Line
}

// harmedTests lists them with those in a TEST first.
func (j *judge) harmedTests() []harmedTest {
	if j.Stage == Uncommitted && len(j.Parents) > 0 {
		j.Parents = []Parent{{ID: j.Parents[0].ID, Log: j.Log}} // HEAD's own log is not read after every edit
	}
	fates := make([][]testcase.Fate, len(j.Parents))
	for i, parent := range j.Parents {
		fates[i] = j.testFates(parent)
	}
	var all []harmedTest
	for i, parent := range j.Parents {
		for _, h := range j.guarding(parent, fates[i]) {
			if !j.harmedOnOtherSide(h, fates) {
				all = append(all, h)
			}
		}
	}
	listed := slices.DeleteFunc(slices.Clone(all), func(h harmedTest) bool { return !h.listed })
	return append(listed, slices.DeleteFunc(all, func(h harmedTest) bool { return h.listed })...)
}

func (j *judge) changesFrom(parent Parent) []Change {
	if j.isMerge() {
		return parent.Changes
	}
	return j.Changes
}

// testFates lists the tests that are silenced or altered since a parent.
func (j *judge) testFates(parent Parent) []testcase.Fate {
	changes := j.changesFrom(parent)
	var read []Change
	var fates []testcase.Fate
	for _, c := range changes {
		if testcase.MayHold(c.OldPath) || testcase.MayHold(c.Path) {
			read = append(read, c)
		} else if c.ID == "" && c.OldID != "" {
			// A TEST may name a file in any language, as a whole.
			fates = append(fates, testcase.Fate{Old: testcase.Placed{Path: c.OldPath, Test: testcase.Test{Start: 1}}})
		}
	}
	if !slices.ContainsFunc(read, func(c Change) bool { return c.OldID != "" }) || j.Fixes == nil && len(listedTests(parent.Log)) == 0 {
		return fates
	}
	if len(read) > MaxCompared {
		j.notApplied(fmt.Sprintf("over %d test files changed, so the test rule was not applied to them", MaxCompared))
		return fates
	}
	var files []testcase.File
	for _, e := range j.Repo.Edits(read) {
		files = append(files, testcase.File(e))
	}
	return append(fates, slices.DeleteFunc(testcase.Compare(files), func(f testcase.Fate) bool {
		return !f.Silenced() && len(f.Lost(nil)) == 0
	})...)
}

func listedTests(log entry.Log) []listedTest {
	var list []listedTest
	for e := range log.All() {
		for _, t := range e.Tests() {
			list = append(list, listedTest{e, t})
		}
	}
	return list
}

// guarding keeps the fates of the tests that guard one of a parent's entries.
func (j *judge) guarding(parent Parent, fates []testcase.Fate) []harmedTest {
	if len(fates) == 0 {
		return nil
	}
	listed := listedTests(parent.Log)
	fixes := j.fixesOfTests(parent, fates, listed)
	var harmed []harmedTest
	for _, f := range fates {
		found := map[*entry.Entry]bool{}
		add := func(h harmedTest, given []uint64, skips int) {
			h.Fate, h.parent, h.lost = f, parent, f.Lost(given)
			// A test that has more skips than it came with was given up before.
			if !found[h.entry] && f.Old.Skips <= skips && (f.Silenced() || len(h.lost) > 0) && j.keeps(parent, h.entry) {
				harmed = append(harmed, h)
				found[h.entry] = true
			}
		}
		known := map[*entry.Entry]bool{}
		for _, fix := range fixes {
			for _, p := range fix.Tests {
				if f.Is(p) {
					known[fix.Entry] = true
					isListed := slices.ContainsFunc(fix.Entry.Tests(), func(t entry.Test) bool {
						return covers(t, p.Path, p.Name) || covers(t, f.Old.Path, f.Old.Name)
					})
					if isListed || f.Holds(p) {
						add(harmedTest{entry: fix.Entry, fix: fix.Link, listed: isListed}, p.Lines, p.Skips)
					}
				}
			}
		}
		for _, l := range listed {
			if !known[l.entry] && j.standsFor(parent, l.test, f) {
				add(harmedTest{entry: l.entry, listed: true}, nil, f.Old.Skips)
			}
		}
	}
	return harmed
}

// fixesOfTests lists the logged fixes that may have given these tests their lines.
func (j *judge) fixesOfTests(parent Parent, fates []testcase.Fate, listed []listedTest) []Fix {
	var keys []undo.Key
	for _, f := range fates {
		if testcase.MayHold(f.Old.Path) {
			for _, k := range f.Probes() {
				keys = append(keys, undo.Key(k))
			}
		}
	}
	if j.Fixes == nil || len(keys) == 0 {
		return nil
	}
	if j.Stage == Committed && slices.ContainsFunc(fates, testcase.Fate.Silenced) {
		// A short range reads only the fixes to files that are asked about, and a test may have left its own.
		var paths []string
		for _, l := range listed {
			paths = append(paths, l.test.Path)
		}
		j.Fixes.Touching(paths)
	}
	links := slices.DeleteFunc(slices.Clone(j.Fixes.Find(keys)), func(l *Link) bool {
		return !slices.ContainsFunc(fates, func(f testcase.Fate) bool { return slices.ContainsFunc(l.Tests, f.Is) })
	})
	return slices.DeleteFunc(j.heldFixes(parent.ID, parent.Log, links), func(f Fix) bool { return f.Entry == nil })
}

// keeps is false of an entry that the commit removes, which is for the removal rule to judge.
func (j *judge) keeps(parent Parent, e *entry.Entry) bool {
	return j.Message.IsRevert() || !slices.Contains(j.compareLogs(parent.Log, j.Log).Lost, e)
}

// covers reports whether a TEST names a test, or the whole of its file.
func covers(t entry.Test, path, name string) bool {
	return t.Path == path && (t.Name == "" || testcase.Names(t.Name, name))
}

// standsFor tells by names alone whether a TEST is the test of a fate, in its own file or since moved to another.
func (j *judge) standsFor(parent Parent, t entry.Test, f testcase.Fate) bool {
	if t.Name == "" || f.Old.Name == "" {
		deleted := func(c Change) bool { return c.OldPath == t.Path && (c.ID == "" || c.Path != t.Path) }
		return t.Path == f.Old.Path && (f.Old.Name == "" || f.New == nil && slices.ContainsFunc(j.changesFrom(parent), deleted))
	}
	if t.Path == f.Old.Path {
		return testcase.Names(t.Name, f.Old.Name)
	}
	return testcase.Leaf(t.Name) == testcase.Leaf(f.Old.Name) && !j.hasTest(parent.ID, t)
}

// hasTest reports whether a commit has the test where a TEST says that it is.
func (j *judge) hasTest(commit string, t entry.Test) bool {
	source := j.Repo.File(commit, t.Path)
	if t.Name == "" || !testcase.MayHold(t.Path) {
		return source != ""
	}
	return slices.ContainsFunc(testcase.Find(t.Path, source), func(found testcase.Test) bool { return testcase.Names(t.Name, found.Name) })
}

// harmedOnOtherSide reports whether another parent of a merge knew that the test
// guards the entry, and did the harm itself. That side's commit was judged for it.
func (j *judge) harmedOnOtherSide(h harmedTest, fates [][]testcase.Fate) bool {
	same := func(f testcase.Fate) bool { return testcase.Leaf(f.Old.Name) == testcase.Leaf(h.Old.Name) }
	for i, other := range j.Parents {
		if other.ID == h.parent.ID || slices.ContainsFunc(fates[i], same) {
			continue
		}
		if h.fix != nil && len(j.reached(other.ID, []*Link{h.fix})) > 0 {
			return true
		}
		if h.fix == nil && slices.ContainsFunc(other.Log.WithArea(h.entry.Area), func(e *entry.Entry) bool { return len(e.Tests()) > 0 }) {
			return true
		}
	}
	return false
}

// rewrites reports whether the commit changes lines of a fix. Deleting their whole file takes
// the feature out, and then its test has nothing left to guard.
func (j *judge) rewrites(parent Parent, l *Link) bool {
	if j.change == nil || j.changeOf != parent.ID {
		j.change, j.changeOf = j.readChange(parent.ID, j.policy.Guarded(j.changesFrom(parent))), parent.ID
	}
	return slices.ContainsFunc(j.change.Touches(l.Fix), func(line undo.Shown) bool {
		deleted := func(c Change) bool { return c.OldPath == line.Path && c.ID == "" }
		return !slices.ContainsFunc(j.changesFrom(parent), deleted)
	})
}
