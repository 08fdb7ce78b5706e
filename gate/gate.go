// Package gate gives the verdict on a commit. The facts of the commit and the
// team's policy go in, and the package itself reads and writes nothing. The commit
// hook, CI and the server all call Judge, so they cannot disagree.
package gate

import (
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
)

// rules are tried in this order, until one refuses the commit. Each has a file of its own.
var rules = []struct {
	apply func(*judge) *Problem
	// uncommitted is true of a rule that also applies to work that has no message yet.
	uncommitted bool
}{
	{apply: (*judge).settings},
	{apply: (*judge).lint},
	{apply: (*judge).secrets},
	{apply: (*judge).removal},
	{apply: (*judge).marker},
	{apply: (*judge).undo, uncommitted: true},
	{apply: (*judge).forbid, uncommitted: true},
	{apply: (*judge).tests, uncommitted: true},
	{apply: (*judge).fields},
	{apply: (*judge).requiredTest},
	{apply: (*judge).review, uncommitted: true},
}

// judge is one commit on its way to a verdict.
type judge struct {
	Commit
	verdict Verdict
	policy  *Policy // what the rules go by
	own     *Policy // the commit's own settings
	code    bool    // whether any changed file is code

	written  Message        // the message as it stands, where Message is a fixup's target's
	marked   []*entry.Entry // the entries that Message names
	target   *fixupTarget
	compared []comparedLogs
	change   *undo.Change // from the parent changeOf
	changeOf string
}

// Judge gives the verdict on a commit. The policy is that of the commit's own settings.
// The commit is held to its parents' too, by the rule that it must say why it loosens them.
func Judge(c *Commit, p *Policy) Verdict {
	v := judgeUnder(c, p, p)
	if !v.OK() || v.Skipped || c.Base == nil || !c.Base.StricterThan(&p.Settings) {
		return v
	}
	base := *c.Base
	base.Log.File = p.Log.File // the log is where the commit keeps it
	v = judgeUnder(c, NewPolicy(base), p)
	if !v.OK() {
		v.Refusal.Hints = append(v.Refusal.Hints,
			"the newer settings in "+SettingsFile+" would pass this: land them first, on their own")
	}
	return v
}

func judgeUnder(c *Commit, p, own *Policy) Verdict {
	j := &judge{Commit: *c, policy: p, own: own, written: c.Message, code: c.Stage == MessageOnly || p.ChangesCode(c.Changes)}
	if j.isMerge() {
		j.code = j.code || slices.ContainsFunc(c.Parents[1:], func(side Parent) bool { return p.ChangesCode(side.Changes) })
	}
	if j.Repo == nil {
		j.Repo = noRepo{}
	}
	switch {
	case !j.hasLog():
		return Verdict{Skipped: true, Exemptions: []string{"there is no log"}}
	case j.isSubtreeSquash():
		return Verdict{Exemptions: []string{"another project's files, from git subtree"}}
	case j.Stage == Uncommitted && (j.isMerge() || j.Reverting):
		return Verdict{Exemptions: []string{"a merge or a revert is under way"}}
	}
	j.Parents = j.ownParents()
	j.followFixup()
	j.findEntries()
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

// reports is false of a file that the caller did not ask about.
func (j *judge) reports(path string) bool { return len(j.Only) == 0 || slices.Contains(j.Only, path) }

// exempt records why a rule lets the commit through. It returns no problem, for the rule to pass on.
func (j *judge) exempt(why string) *Problem {
	j.verdict.Exemptions = append(j.verdict.Exemptions, why)
	return nil
}

func (j *judge) warn(p *Problem) { j.verdict.Warnings = append(j.verdict.Warnings, *p) }

// notApplied says, in a sentence that names the rule, why it could not be applied in full.
func (j *judge) notApplied(why string) {
	if !slices.Contains(j.verdict.NotApplied, why) {
		j.verdict.NotApplied = append(j.verdict.NotApplied, why)
		j.note(why)
	}
}

func (j *judge) note(notes ...string) { j.verdict.Notes = append(j.verdict.Notes, notes...) }
