package gate

import (
	"fmt"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text"
)

// RuleTest is broken by a change that silences the test of a fix.
const RuleTest Rule = "test"

func (j *judge) tests() *Problem {
	var refusal *Problem
	warned := map[*entry.Entry]bool{} // one warning for each entry is enough
	for _, h := range j.harmedTests() {
		rewrites := func() bool { return h.fix != nil && j.rewrites(h.parent, h.fix) }
		switch {
		case !j.reports(h.Old.Path) && (h.New == nil || !j.reports(h.New.Path)):
		case h.fix != nil && j.amends(h.fix):
		case j.names(h.entry) || j.Message.IsRevert():
			if h.Silenced() {
				j.gaveUp(fmt.Sprintf("the test %s of %q", brief(h.Old.ID()), brief(h.entry.Area)), "")
			}
		case h.Silenced() && refusal == nil && (h.listed || rewrites()):
			refusal = h.problem(j.isMerge(), !h.listed)
		case !warned[h.entry] && (h.Silenced() || h.listed || rewrites()):
			warned[h.entry] = true
			j.warn(h.problem(j.isMerge(), !h.Silenced() && !h.listed))
		case !warned[h.entry]:
			j.verdict.AltersTest = true
		}
	}
	return refusal
}

func (h harmedTest) problem(inMerge, rewrites bool) *Problem {
	p := &Problem{Rule: RuleTest, File: h.Old.Path, Line: h.Old.Start}
	subject, verb, evidence := "change", "deletes", ""
	if inMerge {
		subject = "merge"
	}
	switch {
	case h.Emptied():
		verb, p.File, p.Line = "empties", h.New.Path, h.New.Start
	case h.New != nil && h.Silenced():
		verb, p.File, p.Line = "skips", h.New.Path, h.New.Start
	case h.New != nil:
		verb, p.File, p.Line = "alters", h.New.Path, h.New.Start
		for _, l := range h.lost[:min(len(h.lost), 3)] {
			evidence += quoteLine(h.Old.Path, l.Number, '-', l.Text)
		}
	}
	if rewrites {
		verb = "rewrites the fix and " + verb
	}
	p.Message = fmt.Sprintf("this %s %s the test of %q\n  TEST: %s%s\n  CAUSE: %s",
		subject, verb, brief(h.entry.Area), brief(h.Old.ID()), evidence, brief(h.entry.Cause))
	if h.fix != nil {
		p.Message += fmt.Sprintf("\n  fixed by %.8s %s", h.fix.Commit, brief(h.fix.Subject))
	}
	p.Hints = []string{"keep the test as it was: if it fails, the bug may be back"}
	if h.New == nil {
		p.Hints = append(p.Hints, fmt.Sprintf("to see it: git show %.8s:%s", h.parent.ID, text.ShellQuote(h.Old.Path)))
	}
	p.Hints = append(p.Hints, "to give it up on purpose, put "+MarkerFor(h.entry)+" in the commit message")
	return p
}

// listedTest is one TEST of an entry.
type listedTest struct {
	entry *entry.Entry
	test  entry.Test
}

// requiredTest applies gate.require_test to a commit that is a fix.
func (j *judge) requiredTest() *Problem {
	entries := j.verdict.Entries
	if !j.policy.Gate.RequireTest || len(entries) == 0 || !j.code || j.replaysHistory() || j.policy.exempts(j.Author) {
		return nil
	}
	// A marker on a commit that is no fix is there to give something up.
	if j.Stage != Committed && j.Message.Amends() != "" || j.notAFix() != "" && !j.resolvesAny() {
		return nil
	}
	i := slices.IndexFunc(entries, func(e *entry.Entry) bool { return len(e.Tests()) == 0 })
	if i < 0 {
		return nil
	}
	if reason := j.Message.Reason("No-Test"); reason != "" {
		return j.exempt("No-Test: " + reason)
	}
	e := entries[i]
	return &Problem{
		Rule: RuleTest, File: e.File.Path, Line: e.Line,
		Message: fmt.Sprintf("the entry %q has no TEST, and gate.require_test is set", brief(e.Area)),
		Hints: []string{
			"write a test that fails without the fix, run errlog prove " + e.ID() + ", and stage the log",
			`if no test can show this bug, say why in a "No-Test: <reason>" trailer`,
		},
	}
}

func (j *judge) resolvesAny() bool {
	return len(j.Parents) > 0 && len(j.compareLogs(j.Parents[0].Log, j.Log).resolved()) > 0
}
