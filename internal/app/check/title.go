package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// judgeTitle warns if a squash under the pull request's title would be refused.
func (w *walk) judgeTitle(ctx context.Context, r Range) error {
	if r.Title == "" || r.Base == "" {
		return nil
	}
	tip := w.commits[len(w.commits)-1]
	fork, err := w.repo.Line(ctx, "merge-base", r.Base, tip.ID)
	if git.Exited(err, 1) {
		return nil // the two share no history, and no host would squash them
	}
	squash := &git.Commit{ID: tip.ID, Parents: []string{fork}}
	if err == nil {
		err = w.repo.FillChanges(ctx, []*git.Commit{squash})
	}
	if err != nil {
		return fmt.Errorf("comparing the request with its base: %w", err)
	}
	v, err := w.judge(ctx, source{
		known: gate.Commit{Message: gate.ParseMessage(r.Title), Author: gate.Author{Name: tip.Name, Email: tip.Email}},
		// The squash has no id yet. Any name marks it as committed, and not as staged.
		id: "squash", parents: squash.Parents, changes: squash.Changes,
		untracked: func() (*Private, error) { return w.repo.Private.at(tip.Time), nil },
	})
	if err != nil || v.OK() {
		return err
	}
	mend := "put the marker or the type in the pull request's title"
	switch v.Refusal.Rule {
	case gate.RuleMarker, gate.RuleUnlogged:
	default:
		if w.report.Refused > 0 {
			return nil // it is refused already, and most likely for the same thing
		}
		mend = "keep the commits' markers and trailers in the squash's message"
	}
	reason, _, _ := strings.Cut(v.Refusal.Message, "\n")
	w.report.warn("if this is squashed under its title, that commit will be refused: "+strings.TrimSuffix(reason, ":"), mend)
	return nil
}
