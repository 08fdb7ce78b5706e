package gate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// RuleForbid is broken by a change that adds a line which an entry forbids.
const RuleForbid Rule = "forbid"

// diffsUnderForbid compares the code files that some entry's FORBID covers.
func (j *judge) diffsUnderForbid(changes []Change) []lineDiff {
	var files []string
	for e := range j.Log.All() {
		if len(e.Forbid) > 0 {
			files = append(files, forbiddenIn(e)...)
		}
	}
	matcher := pathmatch.Files(files)
	covered := func(path string) bool { return matcher.Match(path) && j.policy.IsCode(path) }
	var diffs []lineDiff
	for _, e := range j.Repo.Edits(slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !covered(c.Path) && !covered(c.OldPath) })) {
		diffs = append(diffs, diffLines(e))
	}
	return diffs
}

func forbiddenIn(e *entry.Entry) []string {
	if len(e.Files) == 0 {
		return []string{"**"}
	}
	return e.Files
}

func (j *judge) forbid() *Problem {
	if j.Message.IsRevert() || (!j.code && !j.isMerge()) {
		return nil
	}
	diffs := [][]lineDiff{j.diffsUnderForbid(j.Changes)} // from each parent
	for i := 1; i < len(j.Parents); i++ {
		diffs = append(diffs, j.diffsUnderForbid(j.Parents[i].Changes))
	}
	if len(slices.Concat(diffs...)) == 0 {
		return nil
	}
	for e := range j.Log.All() {
		if len(e.Forbid) > 0 && !j.isMerge() {
			j.warnOfRenames(e, diffs[0])
		}
		for _, pattern := range e.Forbid {
			lines := j.forbiddenLines(e, pattern, diffs)
			if j.Unversioned && j.Stage == Committed {
				// This is today's log, so the commit may be the very bug that the pattern came from.
				lines = slices.DeleteFunc(lines, func(l undo.Shown) bool { return !strings.Contains(j.Repo.File("HEAD", l.Path), l.Text) })
			}
			if len(lines) == 0 {
				continue
			}
			if !j.names(e) {
				return j.forbidProblem(e, pattern, lines[0])
			}
			j.exempt(fmt.Sprintf("adds a line that %q forbids, on purpose", brief(e.Area)))
			break
		}
	}
	return nil
}

// forbiddenLines lists the new lines that match a pattern. In a merge, a line is not new if it
// comes from a side that had the pattern, since the commit that added it there was judged.
func (j *judge) forbiddenLines(e *entry.Entry, pattern string, diffs [][]lineDiff) []undo.Shown {
	var judged [][]lineDiff
	for i, parent := range j.Parents {
		if j.isMerge() && forbids(parent.Log, pattern) {
			judged = append(judged, diffs[i])
		}
	}
	if len(judged) == 0 {
		judged = diffs
	}
	lines := matching(j.addedUnder(e, judged[0]), pattern)
	for _, other := range judged[1:] {
		newThere := matching(j.addedUnder(e, other), pattern)
		lines = slices.DeleteFunc(lines, func(l undo.Shown) bool { return !slices.ContainsFunc(newThere, l.SameText) })
	}
	return lines
}

func forbids(log entry.Log, pattern string) bool {
	for e := range log.All() {
		if slices.Contains(e.Forbid, pattern) {
			return true
		}
	}
	return false
}

func (j *judge) forbidProblem(e *entry.Entry, pattern string, line undo.Shown) *Problem {
	what := "this change adds"
	if j.isMerge() {
		what = "this merge brings in"
	}
	return &Problem{
		Rule: RuleForbid, File: line.Path, Line: line.Number,
		Message: fmt.Sprintf("%s a line that %q forbids%s\n  FORBID: %s\n  CAUSE: %s\n  FIX: %s",
			what, brief(e.Area), quoteLine(line.Path, line.Number, '+', line.Text), brief(pattern), brief(e.Cause), brief(e.Fix)),
		Hints: []string{"write it as the FIX says; to add it on purpose, put " + MarkerFor(e) + " in the commit message"},
	}
}

// warnOfRenames tells when a file leaves the entry's FILES, where its FORBID would lapse unseen.
func (j *judge) warnOfRenames(e *entry.Entry, diffs []lineDiff) {
	files := pathmatch.Files(forbiddenIn(e))
	i := slices.IndexFunc(diffs, func(d lineDiff) bool {
		return d.OldPath != d.Path && files.Match(d.OldPath) && !files.Match(d.Path) && j.policy.IsCode(d.Path)
	})
	if i >= 0 {
		j.warn(&Problem{
			Rule: RuleForbid, File: diffs[i].Path, Line: 1,
			Message: fmt.Sprintf("%s is now %s, which the FORBID of %q does not cover", text.Line(diffs[i].OldPath), text.Line(diffs[i].Path), brief(e.Area)),
			Hints:   []string{"keep it covered: give the entry's FILES anew with errlog edit " + e.ID() + " --file PATH"},
		})
	}
}

// lineDiff is the lines that a file gains and loses, whatever their order and spacing.
type lineDiff struct {
	Edit
	added   []undo.Shown
	removed map[string]int
}

func unspaced(line string) string { return strings.Join(strings.Fields(line), "") }

func diffLines(e Edit) lineDiff {
	old, now := slices.Collect(strings.Lines(e.Old)), slices.Collect(strings.Lines(e.New))
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	d := lineDiff{Edit: e, removed: map[string]int{}}
	for _, line := range old[same:] {
		d.removed[unspaced(line)]++
	}
	for i, line := range now[same:] {
		if key := unspaced(line); d.removed[key] > 0 {
			d.removed[key]--
		} else {
			d.added = append(d.added, undo.Shown{Path: e.Path, Number: same + i + 1, Text: strings.TrimRight(line, "\r\n")})
		}
	}
	return d
}

// addedUnder lists the new lines in an entry's files. One that only moved among them is not new.
func (j *judge) addedUnder(e *entry.Entry, diffs []lineDiff) []undo.Shown {
	files := pathmatch.Files(forbiddenIn(e))
	covered := func(path string) bool { return files.Match(path) && j.policy.IsCode(path) }
	removed := map[string]int{}
	var added []undo.Shown
	for _, d := range diffs {
		if covered(d.OldPath) {
			for key, n := range d.removed {
				removed[key] += n
			}
		}
		if covered(d.Path) && j.reports(d.Path) {
			added = append(added, d.added...)
		}
	}
	return slices.DeleteFunc(added, func(l undo.Shown) bool {
		key := unspaced(l.Text)
		removed[key]--
		return removed[key] >= 0
	})
}

// dropsForbidden reports whether the lines that go are ones that the entry forbids.
// Their commit then named the entry to add them on purpose, and was no fix.
func (a affected) dropsForbidden() bool {
	if a.entry == nil {
		return false
	}
	gone := slices.DeleteFunc(slices.Clone(a.Lines), func(l undo.Shown) bool { return l.Sign != '-' })
	return slices.ContainsFunc(a.entry.Forbid, func(pattern string) bool { return len(matching(gone, pattern)) > 0 })
}

func matching(lines []undo.Shown, pattern string) []undo.Shown {
	if len(lines) == 0 || pattern == "" {
		return nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil // lint reports it
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l undo.Shown) bool { return !re.MatchString(l.Text) })
}
