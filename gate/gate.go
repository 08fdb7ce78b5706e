// Package gate gives the verdict on a commit. The facts of the commit and the
// team's policy go in, and the package itself reads and writes nothing. The commit
// hook, CI and the server all call Judge, so they cannot disagree.
package gate

import (
	"slices"

	"github.com/errlog-dev/errlog/entry"
)

// rules are tried in this order, until one refuses the commit. Each has a file of its own.
var rules = []struct {
	apply func(*judge) *Problem
	// uncommitted is true of a rule that also applies to work that has no message yet.
	uncommitted bool
}{
	{apply: (*judge).lint},
	{apply: (*judge).removal},
	{apply: (*judge).marker},
	{apply: (*judge).undo, uncommitted: true},
	{apply: (*judge).forbid, uncommitted: true},
}

// judge is one commit on its way to a verdict.
type judge struct {
	Commit
	verdict Verdict
	policy  *Policy
	code    bool // whether any changed file is code
}

// Judge gives the verdict on a commit.
func Judge(c *Commit, p *Policy) Verdict {
	j := &judge{Commit: *c, policy: p, code: c.Stage == MessageOnly || p.ChangesCode(c.Changes)}
	if j.Repo == nil {
		j.Repo = noRepo{}
	}
	switch {
	case !j.hasLog():
		return Verdict{Skipped: true, Exemptions: []string{"there is no log"}}
	case j.Stage == Uncommitted && (j.isMerge() || j.Reverting):
		return Verdict{Exemptions: []string{"a merge or a revert is under way"}}
	}
	j.followFixup()
	j.verdict.Entries = j.Message.namedIn(j.Log)
	for _, rule := range rules {
		if j.verdict.OK() && (rule.uncommitted || j.Stage != Uncommitted) {
			j.verdict.Refusal = rule.apply(j)
		}
	}
	return j.verdict
}

// hasLog is false on a branch from before the project took up errlog.
func (j *judge) hasLog() bool {
	return j.ExpectsLog || len(j.Log) > 0 || slices.ContainsFunc(j.Parents, func(p Parent) bool { return len(p.Log) > 0 })
}

func (j *judge) isMerge() bool { return len(j.Parents) > 1 }

// replaysHistory reports whether the commit only brings in, or takes back, others.
func (j *judge) replaysHistory() bool { return j.isMerge() || j.Message.IsRevert() }

// names reports whether a marker names the entry, or another with its AREA.
func (j *judge) names(e *entry.Entry) bool {
	return slices.ContainsFunc(j.verdict.Entries, func(named *entry.Entry) bool { return entry.Key(named.Area) == entry.Key(e.Area) })
}

// reports is false of a file that the caller did not ask about.
func (j *judge) reports(path string) bool { return len(j.Only) == 0 || slices.Contains(j.Only, path) }

// exempt records why a rule lets the commit through. It returns no problem, for the rule to pass on.
func (j *judge) exempt(why string) *Problem {
	j.verdict.Exemptions = append(j.verdict.Exemptions, why)
	return nil
}

func (j *judge) warn(p *Problem) { j.verdict.Warnings = append(j.verdict.Warnings, *p) }

func (j *judge) note(notes ...string) { j.verdict.Notes = append(j.verdict.Notes, notes...) }
