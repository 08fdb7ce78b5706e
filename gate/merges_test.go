package gate

import (
	"maps"
	"slices"
	"testing"

	"github.com/errlog-dev/errlog/entry"
)

// forked is a history in which each parent of the merge reaches only its own side's commits.
type forked struct {
	*memoryRepo
	side int
}

func (f forked) Related(commit string, _ entry.Log, _ []*Link, _ []*entry.Entry) []*Link {
	if commit == commitID(f.side) {
		return f.links[:f.side+1]
	}
	return f.links
}

// mergingSide makes the last commit a merge with the nth, which lacks all that came after it.
func mergingSide(n int) func(*Commit, *memoryRepo) {
	return func(c *Commit, r *memoryRepo) {
		side, result := r.trees[commitID(n)], r.trees[commitID(len(r.stored))]
		mergeOf(n)(c, r)
		c.Parents[0].Changes, c.Fixes = c.Changes, forked{r, n}
		for _, path := range slices.Sorted(maps.Keys(result)) {
			if side[path] != result[path] {
				c.Parents[1].Changes = append(c.Parents[1].Changes, Change{OldPath: path, Path: path, OldID: side[path], ID: result[path]})
			}
		}
	}
}

func TestJudgeMergedCode(t *testing.T) {
	back := files{"invoice.py": buggy}
	forbidding := step{"docs: a", logOf(total + "  FORBID: eval\n" + webhook)}
	evil := step{"feat: a", files{"a.py": "eval(x)\n"}}
	runCases(t, []judgeCase{
		{name: "the fix is kept", steps: []step{start, theFix, {"Merge", code}}, facts: mergingSide(0), silent: true},
		{name: "the fix is dropped", steps: []step{start, theFix, {"Merge", back}}, facts: mergingSide(0), refused: RuleUndo, says: "return round(sum("},
		{name: "on purpose", steps: []step{start, theFix, {"Merge (AREA: total is off)", back}}, facts: mergingSide(0), says: "gives up the fix"},
		{name: "a line from before the pattern", steps: []step{start, evil, {"docs: a", files{"a.py": "", "errors.txt": forbidding.writes["errors.txt"]}}, {"Merge", evil.writes}},
			facts: mergingSide(1), refused: RuleForbid, says: "this merge brings in"},
		{name: "a line that was judged on its side", steps: []step{forbidding, evil, {"feat: b", files{"a.py": ""}}, {"Merge", evil.writes}},
			facts: mergingSide(1), silent: true},
	})
}

func TestJudgeSubtree(t *testing.T) {
	const squashed = "Squashed 'lib/' content from commit 1234567\n\ngit-subtree-dir: lib"
	steps := []step{{squashed, logOf("E100: the disk is full\n")}}
	runCases(t, []judgeCase{
		{name: "the first", steps: steps, facts: func(c *Commit, _ *memoryRepo) { c.Parents = nil }, says: "git subtree"},
		{name: "a later one", steps: steps, facts: func(_ *Commit, r *memoryRepo) { r.parentMessage = squashed }, says: "git subtree"},
		{name: "on top of the project", steps: steps, refused: RuleLint},
	})
}

func TestJudgeCommitField(t *testing.T) {
	linked := func(id string) string { return total + "  COMMIT: " + id + "\n" }
	to := func(message, log string) []step {
		return []step{{"docs: a", logOf(linked("1234567"))}, {message, logOf(log)}}
	}
	runCases(t, []judgeCase{
		{name: "dropped", steps: to("docs: b", total), refused: RuleUndo, says: "drops the link"},
		{name: "dropped by a merge", steps: to("Merge", total), facts: mergeOf(0), refused: RuleUndo},
		{name: "with a reason", steps: to("docs: b\n\nLoosens-Gate: wrong commit", total), says: "gives up the COMMIT 1234567"},
		{name: "replaced", steps: to("docs: b", linked("abcdef1")), says: "gives up the COMMIT 1234567"},
		{name: "spelled out", steps: to("docs: b", linked("1234567890")), says: "flags: []"},
	})
}

func TestOutcomes(t *testing.T) {
	revert := step{"Revert \"fix\"\n\nThis reverts commit " + commitID(1) + ".", files{"invoice.py": buggy}}
	for want, steps := range map[string][]step{
		"":                  {start},
		"fixed by c0ffee01": {start, theFix},
		"fixed by c0ffee01, taken out by c0ffee02": {start, theFix, revert},
		"fixed by c0ffee03":                        {start, theFix, revert, theFix},
	} {
		c, r := play(append(steps, step{"docs: a", nil}))
		outcome := Outcomes(NewHistory(r.links, c.Log).Fixes(nil))[&c.Log[0].Entries[0]]
		holds := want != "" && outcome.TakenOutBy == ""
		if outcome.Describe() != want || outcome.Contradicts(entry.Open) != holds {
			t.Errorf("got %q, want %q", outcome.Describe(), want)
		}
	}
}
