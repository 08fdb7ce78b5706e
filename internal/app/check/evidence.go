package check

import (
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// Evidence says how well a fix is backed by tests.
type Evidence string

// The kinds of Evidence. The log's word alone makes a fix only Tested.
const (
	Untested     Evidence = "untested"
	Tested       Evidence = "tested" // its entry has a TEST, or its commit changes a file of tests
	WeaklyProved Evidence = "weakly proved"
	Proved       Evidence = "proved" // this run saw a TEST fail without it, and pass with it
)

// Proof is what came of running a TEST that a commit adds.
type Proof struct {
	Entry  string `json:"entry"`
	Test   string `json:"test"`
	Holds  bool   `json:"holds"`
	Weak   bool   `json:"weak"`
	Result string `json:"result"`
}

func evidenceOf(e *entry.Entry, changes []git.Change) Evidence {
	if len(e.Tests()) > 0 || slices.ContainsFunc(changes, func(c git.Change) bool { return c.ID != "" && testcase.IsTestFile(c.Path) }) {
		return Tested
	}
	return Untested
}

// AddProof records a proof under the commit that claims it. One that holds is evidence for the commits of the fix.
func (r *Report) AddProof(commit string, fixes []string, p Proof) {
	claimed := r.result(commit)
	claimed.Proofs = append(claimed.Proofs, p)
	for _, result := range r.Results {
		for i, e := range result.Entries {
			// The entry's id may have changed since a commit that names it alone.
			isFix := slices.Contains(fixes, result.Commit) && (e.ID == p.Entry || len(result.Entries) == 1)
			switch {
			case !isFix || !p.Holds:
			case !p.Weak:
				result.Entries[i].Evidence = Proved
			case e.Evidence != Proved:
				result.Entries[i].Evidence = WeaklyProved
			}
		}
	}
}

// Refuse fails a commit that has been judged. If it has failed already, the problem is listed as a warning.
func (r *Report) Refuse(commit string, p gate.Problem) {
	result := r.result(commit)
	if !result.OK {
		r.Warn(commit, p)
		return
	}
	result.OK, result.Verdict.Refusal = false, &p
	result.Rule, result.Message, result.File, result.Line = p.Rule, p.Text(), p.File, p.Line
	r.Refused++
}

// Warn adds a warning to a commit that has been judged.
func (r *Report) Warn(commit string, p gate.Problem) {
	result := r.result(commit)
	result.Warnings = append(result.Warnings, Warning{p.Rule, p.Text(), p.File, p.Line})
	result.Verdict.Warnings = append(result.Verdict.Warnings, p)
}

func (r *Report) result(commit string) *Result {
	return &r.Results[slices.IndexFunc(r.Results, func(c Result) bool { return c.Commit == commit })]
}
