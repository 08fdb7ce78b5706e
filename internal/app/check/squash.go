package check

// This file judges commits under the messages that a squash will give them.

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// squashed is the message that commit i will end up under: its own, unless it
// is a fixup! with a target that a rebase can still reach.
func (w *walk) squashed(ctx context.Context, i int, own gate.Message) (gate.Message, error) {
	name := own.Amends()
	if name == "" {
		return own, nil
	}
	if target, ok := findTarget(w.commits[:i], name); ok {
		return own.SquashedInto(target), nil
	}
	if w.earlier == nil {
		main, err := w.repo.DefaultBranch(ctx, "")
		if errors.Is(err, ErrNoDefaultBranch) {
			return own, nil
		} else if err != nil {
			return own, err
		}
		revs := []string{"^" + main.ID}
		for _, c := range w.commits {
			revs = append(revs, c.Parents...)
		}
		if w.earlier, err = w.repo.Commits(ctx, revs, "--topo-order", "--reverse"); err != nil {
			return own, err
		}
		w.earlier = append(w.earlier, &git.Commit{}) // so that it is asked for once
	}
	if target, ok := findTarget(w.earlier, name); ok {
		return own.SquashedInto(target), nil
	}
	return own, nil
}

// findTarget looks as git rebase --autosquash does: for the subject, then the id, then the subject's start.
func findTarget(commits []*git.Commit, name string) (gate.Message, bool) {
	for _, fits := range []func(id, subject string) bool{
		func(_, subject string) bool { return subject == name },
		func(id, _ string) bool { return len(name) >= 4 && strings.HasPrefix(id, name) },
		func(_, subject string) bool { return strings.HasPrefix(subject, name) },
	} {
		for _, c := range commits {
			if subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n"); fits(c.ID, strings.TrimSpace(subject)) {
				return gate.ParseMessage(c.Message), true
			}
		}
	}
	return gate.Message{}, false
}

// judgeTitle warns if a squash under the pull request's title would be refused.
func (w *walk) judgeTitle(title string) {
	if title == "" || w.last == nil {
		return
	}
	tip := w.commits[len(w.commits)-1]
	c := &gate.Commit{
		Message: gate.ParseMessage(title), Author: gate.Author{Name: tip.Name, Email: tip.Email},
		Code: w.code, Log: w.last.log, Before: []entry.Log{w.last.log}, Unversioned: true,
	}
	if v := gate.Judge(c, w.policy); !v.OK() {
		reason, _, _ := strings.Cut(v.Refusal.Message, "\n")
		w.report.Warnings = append(w.report.Warnings, fmt.Sprintf(
			"if this is squashed under its title, that commit will be refused: %s\nhint: put the marker or the type in the pull request's title", reason))
	}
}
