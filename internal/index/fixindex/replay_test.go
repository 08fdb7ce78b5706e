package fixindex_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

var (
	source = flag.String("repo", "", "the absolute path of a repository with conventional fix commits, for TestReplay")
	squash = flag.Bool("squash", false, "have TestReplay mark each fix as a squash would")
)

// TestReplay measures the undo rule on a real history: how often it stops the
// commits that were made, and how often it misses a fix that is taken out.
func TestReplay(t *testing.T) {
	if *source == "" {
		t.Skip("give -repo PATH")
	}
	testenv.Isolate(t)
	p := copyProject(t, *source)
	tip := p.commits[len(p.commits)-1].ID
	t.Logf("%.8s: %d commits, %d of them fixes", tip, len(p.commits), len(p.fixes))
	p.replayHistory(tip)
	later := p.later(20)
	p.replayReversals("at the tip", func(string) string { return tip })
	p.replayReversals("20 commits later", func(fix string) string { return later[fix] })
}

// judge runs errlog check, and gives the verdicts by commit.
func (p *project) judge(r check.Range) map[string]check.Result {
	report, err := check.Run(context.Background(), check.Repo{Repo: p.Repo, CommonDir: p.Dir}, r)
	p.must(err)
	results := map[string]check.Result{}
	for _, result := range report.Results {
		if result.Skipped || (!result.OK && result.Rule != gate.RuleUndo) {
			p.t.Fatalf("%s did not reach the undo rule: %s", result.Commit, result.Message)
		}
		results[result.Commit] = result
	}
	return results
}

func (p *project) replayHistory(tip string) {
	results := p.judge(check.Range{Tips: []string{p.marked[tip]}})
	var all, code, blocked, warned int
	for _, c := range p.commits {
		r := results[p.marked[c.ID]]
		if len(c.Parents) > 1 {
			continue // the gate lets every merge pass
		}
		if all++; !slices.Contains(r.Exemptions, gate.NoCode) {
			code++
		}
		if !r.OK {
			blocked++
			p.t.Logf("blocked %s\n%s", label(c), r.Message)
		} else if len(r.Warnings) > 0 {
			warned++
			p.t.Logf("warned %s\n%s", label(c), r.Warnings[0].Message)
		}
	}
	p.t.Logf("real commits: blocked %s, warned about %s", share(blocked, all), share(warned, all))
	p.t.Logf("real commits that change code: blocked %s, warned about %s", share(blocked, code), share(warned, code))
	if 1000*blocked > 5*all || 1000*warned > 15*all {
		p.t.Error("the goal is at most 0.5% blocked and 1.5% warned about")
	}
}

func (p *project) replayReversals(when string, baseOf func(fix string) string) {
	var fixes []*git.Commit
	var drafts []draft
	var r check.Range
	for _, fix := range p.fixes {
		if base := baseOf(fix.ID); base != "" {
			if d, ok := p.reverse(fix, base); ok {
				fixes, drafts, r.Not = append(fixes, fix), append(drafts, d), append(r.Not, p.marked[base])
			}
		}
	}
	r.Tips = p.write(drafts)
	results := p.judge(r)
	var guarded, caught, blocked int
	for i, fix := range fixes {
		if len(p.guarded(fix)) == 0 {
			p.t.Logf("no guarded line in %s", label(fix))
			continue
		}
		guarded++
		// Only a word about this very fix counts.
		result := results[r.Tips[i]]
		about := func(problem check.Warning) bool { return strings.Contains(problem.Message, areaOf(fix)) }
		if !about(check.Warning{Message: result.Message}) && !slices.ContainsFunc(result.Warnings, about) {
			p.t.Logf("missed %s, %s", label(fix), when)
		} else if caught++; !result.OK {
			blocked++
		}
	}
	p.t.Logf("fixes reversed %s: caught %s of all, %s of those with a guarded line; %d blocked",
		when, share(caught, len(fixes)), share(caught, guarded), blocked)
	if 100*caught < 95*guarded {
		p.t.Error("the goal is to catch at least 95%")
	}
}

// guarded lists the files in which a commit changes a line that the rule compares.
func (p *project) guarded(c *git.Commit) []undo.Edit {
	policy := gate.NewPolicy(gate.DefaultSettings())
	changes := slices.DeleteFunc(slices.Clone(c.Changes), func(ch git.Change) bool { return !policy.IsCode(ch.Path) || !fixindex.Compared(ch) })
	p.objects.Ask(fixindex.BlobIDs(changes)...)
	edits, err := fixindex.NextEdits(p.objects, changes)
	p.must(err)
	return slices.DeleteFunc(edits, func(e undo.Edit) bool { return len(undo.NewChange([]undo.Edit{e}).Disturbed()) == 0 })
}

func label(c *git.Commit) string { return c.ID[:8] + " " + gate.ParseMessage(c.Message).Subject }

func share(part, whole int) string {
	return fmt.Sprintf("%d/%d (%.2f%%)", part, whole, 100*float64(part)/float64(max(whole, 1)))
}
