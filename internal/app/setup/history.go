package setup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	recentCommits = 200
	// Fewer commits than this say too little of a team's habits.
	fewestCommits = 20
	// The scope "fixes" is kept if it asks no more than this share of commits, in percent, for a type that they lack.
	mostUntyped = 5
)

// History is what init learned from the commits that were there before it.
type History struct {
	Commits int `json:"commits"` // the latest ones, without merges
	// Asked is how many of them would have needed an entry.
	Asked int      `json:"asked"`
	Scope string   `json:"scope"`
	Types []string `json:"types"` // the team's own, beyond the usual ones
	// Parallel is true if pull requests are often open at the same time.
	Parallel bool `json:"parallel_pull_requests"`
}

// readHistory finds the settings that fit the latest commits. It gives nil if there are none.
func readHistory(ctx context.Context, p *project.Project, choose bool) (*History, error) {
	head, err := p.Git.Resolve(ctx, "HEAD")
	if err != nil || head == "" {
		return nil, err
	}
	commits, err := p.Git.Commits(ctx, []string{head}, "--min-parents=1", "--no-merges", "-n", strconv.Itoa(recentCommits))
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	// Finding renames needs the files' contents, which a partial clone would fetch.
	if err := p.Git.FillChanges(ctx, commits, "--no-renames"); err != nil {
		return nil, err
	}
	landed, err := p.Git.Commits(ctx, []string{head}, "--first-parent", "-n", strconv.Itoa(recentCommits))
	if err != nil {
		return nil, err
	}
	h := &History{Commits: len(commits), Types: []string{}, Parallel: overlap(landed)}
	settings := p.Config
	if choose && len(commits)+1 >= fewestCommits { // the first commit was not read
		h.Types = ownTypes(commits, settings.Gate.Types)
		settings.Gate.Types = slices.Concat(settings.Gate.Types, h.Types)
		if _, untyped := asked(commits, settings.Policy()); untyped*100 > mostUntyped*len(commits) {
			settings.Gate.Scope = "fix-subjects"
		}
	}
	h.Scope = settings.Gate.Scope
	h.Asked, _ = asked(commits, settings.Policy())
	return h, nil
}

// asked counts the commits that the gate would ask for an entry, and those among them that do not say they are fixes.
func asked(commits []*git.Commit, policy *gate.Policy) (all, untyped int) {
	log := entry.Log{entry.Parse(policy.Log.File, "")}
	for _, c := range commits {
		var changes []gate.Change
		for _, change := range c.Changes {
			changes = append(changes, gate.Change{OldPath: change.OldPath, Path: change.Path})
		}
		if !policy.ChangesCode(changes) {
			continue
		}
		message := gate.ParseMessage(c.Message)
		facts := &gate.Commit{
			Stage: gate.MessageOnly, Message: message, Author: gate.Author{Name: c.Name, Email: c.Email},
			Changes: changes, Log: log, Parents: []gate.Parent{{Log: log}},
		}
		if gate.Judge(facts, policy).OK() {
			continue
		}
		all++
		if !message.SaysFix() {
			untyped++
		}
	}
	return all, untyped
}

// ownTypes lists the types that a team uses beside the usual ones. Where the usual
// ones are rare, a word before the colon names a part of the project, and is no type.
func ownTypes(commits []*git.Commit, usual []string) []string {
	conventional := 0
	uses, fixes := map[string]int{}, map[string]int{}
	for _, c := range commits {
		message := gate.ParseMessage(c.Message)
		switch kind := message.Type(); {
		case kind == "fix" || slices.Contains(usual, kind):
			conventional++
		case kind == "" || message.IsRevert() || strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		case message.SaysFix():
			fixes[kind]++
		default:
			uses[kind]++
		}
	}
	types := []string{}
	for _, kind := range slices.Sorted(maps.Keys(uses)) {
		if 2*conventional >= len(commits) && uses[kind] >= 2 && uses[kind] > fixes[kind] {
			types = append(types, kind)
		}
	}
	return types
}

// overlap reports whether pull requests often landed before one with a lower
// number, which shows that both were open at once. The commits are newest first.
func overlap(landed []*git.Commit) bool {
	number := regexp.MustCompile(`\A(?:.*\(#(\d+)\)(?:\n|\z)|Merge pull request #(\d+)|Merged PR (\d+))|See merge request \S*!(\d+)`)
	requests, overtaken, highest := 0, 0, 0
	for _, c := range slices.Backward(landed) {
		m := number.FindStringSubmatch(c.Message)
		if m == nil {
			continue
		}
		n, _ := strconv.Atoi(strings.Join(m[1:], ""))
		requests++
		if n < highest {
			overtaken++
		}
		highest = max(highest, n)
	}
	return overtaken >= 3 && overtaken*5 >= requests
}

// Text says what was chosen, and what it would have asked for.
func (h *History) Text() string {
	chosen := fmt.Sprintf("scope %q", h.Scope)
	if len(h.Types) > 0 {
		chosen += " and your own types (" + strings.Join(h.Types, ", ") + ")"
	}
	return fmt.Sprintf("with %s, %d of the last %s (%d%%) would have been asked for an entry",
		chosen, h.Asked, text.Count(h.Commits, "commit", "commits"), (200*h.Asked+h.Commits)/(2*h.Commits))
}

// indexFixes reads the fixes in history, which no hook would wait for. The set-up stands even if that fails.
func (r *Report) indexFixes(ctx context.Context, p *project.Project, progress func(done, total int)) {
	view, err := fixindex.AtHead(ctx, p, fixindex.All, progress)
	defer view.Close()
	log, _ := errorlog.Load(p) // the checks report a log that cannot be read
	fixes, listErr := view.All(ctx, log)
	for _, fix := range fixes {
		if fix.Entry == nil && fix.TakenOut == nil {
			r.PastFixes++
		}
	}
	if err := cmp.Or(err, listErr); err != nil {
		r.Notes = append(r.Notes, "past fixes are not known: "+err.Error())
	} else if view.Partial() {
		r.Notes = append(r.Notes, "this clone is partial, and errlog fetches nothing for past fixes, so it may not know them all")
	}
}
