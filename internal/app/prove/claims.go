package prove

// A TEST in the log is only a claim. This file repeats the proofs that a range of commits claims.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

// Rule is that of a TEST whose proof does not hold.
const Rule gate.Rule = "prove"

// claim is the TESTs that one commit adds to one entry.
type claim struct {
	commit string
	entry  *entry.Entry // as the range's tip has it
	tests  []entry.Test
}

// Range repeats the proof of each TEST that the report's commits add and that tip still has, and adds the results to the report.
func Range(ctx context.Context, p *project.Project, report *check.Report, tip string, o Options) error {
	log, claims, err := claimsOf(ctx, p, report, tip)
	if err != nil {
		return fmt.Errorf("reading the TESTs that %s adds: %w", report.Range, err)
	} else if len(claims) == 0 {
		o.Progress("the range adds no TEST, so there is nothing to prove")
		return nil
	}
	s, err := openScratch(ctx, p, o)
	if err != nil {
		return err
	}
	defer s.release()
	for _, c := range claims {
		commits, err := Commits(ctx, p, tip, log, c.entry)
		if err != nil {
			return err
		} else if len(commits) == 0 {
			commits = []string{c.commit}
		}
		o.Progress("proving " + c.entry.Label())
		r := request{Options: o, commits: commits, now: tip}
		if r.named, err = s.usable(ctx, tip, c.tests); err != nil {
			return err
		}
		for len(r.named) > 0 {
			r.named = s.repeatClaim(ctx, report, c, r)
		}
	}
	return ctx.Err()
}

// usable leaves out a TEST that may be the user's own note: it names no file, and nothing like a test.
func (s *scratch) usable(ctx context.Context, tip string, tests []entry.Test) ([]entry.Test, error) {
	var usable []entry.Test
	for _, test := range tests {
		found, err := s.expand(ctx, tip, test)
		if err != nil {
			return nil, err
		}
		isLikeTest := (test.Name != "" || testcase.IsTestFile(test.Path)) && !strings.Contains(test.Path, " ")
		if len(found) > 0 || isLikeTest {
			usable = append(usable, test)
		}
	}
	return usable, nil
}

// repeatClaim reports on the request's tests. Where only some are proved it returns the
// others, which may have come later and hold in another reading of the fix.
func (s *scratch) repeatClaim(ctx context.Context, report *check.Report, c claim, r request) (again []entry.Test) {
	proof, err := s.prove(ctx, r)
	if err != nil {
		proof = new(Proof)
	}
	for _, test := range r.named {
		result := Result{Verdict: NotRun}
		for _, got := range proof.Results {
			if covers(test, got.Test) && (result.Verdict != Proved || got.isStrong()) {
				result = got
			}
		}
		if result.Verdict != Proved && proof.Proved() {
			again = append(again, test)
			continue
		}
		says := result.Says()
		if err != nil {
			says = "could not be run: " + err.Error()
		}
		holds := result.Verdict == Proved && (test.Weak || !result.Weak)
		problem := gate.Problem{Rule: Rule, File: c.entry.File.Path, Line: c.entry.Line}
		problem.Message = fmt.Sprintf("the TEST of %q is not proved: %s %s", text.Clip(c.entry.Area, 80), text.Line(test.ID()), says)
		switch {
		case holds:
		case result.Verdict == NoRunner:
			problem.Hints = []string{"give the command that runs it: errlog check --prove -- COMMAND"}
			report.Warn(c.commit, problem)
		default:
			if result.Output != "" {
				problem.Message += "\n  " + strings.ReplaceAll(result.Output, "\n", "\n  ")
			}
			problem.Hints = []string{"run errlog prove " + c.entry.ID() + ", or take the TEST out of the entry"}
			report.Refuse(c.commit, problem)
		}
		report.AddProof(c.commit, r.commits, check.Proof{Entry: c.entry.ID(), Test: test.ID(), Holds: holds, Weak: result.Weak, Result: says})
	}
	return again
}

// claimsOf gives the log at tip, and the claims that are still in it, oldest first.
func claimsOf(ctx context.Context, p *project.Project, report *check.Report, tip string) (entry.Log, []claim, error) {
	state, err := p.State()
	if err != nil {
		return nil, nil, err
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer objects.Close()
	logs := gitlog.NewReader(objects, p.Config.Log, state)
	final, err := logs.At(tip)
	if err != nil {
		return nil, nil, err
	}
	var claims []claim
	for _, result := range report.Results {
		found, err := objects.Read(maxSource, result.Commit)
		if err != nil {
			return nil, nil, err
		}
		log := logs.Old(result.Commit)
		for _, c := range added(log, found[0].Commit().Parents, logs) {
			c.commit, c.entry = result.Commit, follow(c.entry, log, final)
			c.tests = slices.DeleteFunc(c.tests, func(t entry.Test) bool { return c.entry == nil || !slices.Contains(c.entry.Tests(), t) })
			if len(c.tests) > 0 {
				claims = append(claims, c)
			}
		}
	}
	return final, claims, nil
}

// added lists, for each entry of a commit's log, the TESTs that it had in none of the parents.
func added(log entry.Log, parents []string, logs *gitlog.Reader) []claim {
	var claims []claim
	for i, parent := range parents {
		change := gate.CompareLogs(logs.Old(parent), log)
		fresh := map[*entry.Entry][]entry.Test{}
		for _, e := range change.Added {
			fresh[e] = e.Tests()
		}
		for _, edit := range change.Edited {
			fresh[edit.New] = slices.DeleteFunc(edit.New.Tests(), func(t entry.Test) bool { return slices.Contains(edit.Old.Tests(), t) })
		}
		for e := range log.All() {
			if i == 0 && len(fresh[e]) > 0 {
				claims = append(claims, claim{entry: e, tests: unique(fresh[e])})
			}
		}
		for n, c := range claims {
			claims[n].tests = slices.DeleteFunc(c.tests, func(t entry.Test) bool { return !slices.Contains(fresh[c.entry], t) })
		}
	}
	return claims
}

// follow finds an entry of one log in a later one, or returns nil.
func follow(e *entry.Entry, log, later entry.Log) *entry.Entry {
	for _, edit := range gate.CompareLogs(log, later).Edited {
		if edit.Old == e {
			return edit.New
		}
	}
	for same := range later.All() {
		if same.Equal(&e.Values) {
			return same
		}
	}
	return nil
}
