package why

import (
	"fmt"
	"slices"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Report is what a run did.
type Report struct {
	Sessions   int               `json:"sessions"`
	Unfinished int               `json:"unfinished"` // the sessions that the time did not reach
	SetAside   int               `json:"set_aside"`  // those from before the user's consent
	Changes    []packedit.Change `json:"decisions"`
	Committed  []string          `json:"committed"` // branches
	Warnings   []string          `json:"warnings"`
	SelfOnly   bool              `json:"self_only"`

	branches []string // those whose pack changed
	failures []error
}

func (r *Report) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// fail notes an error once; a back end that is down fails every chunk alike.
func (r *Report) fail(err error) {
	if err != nil && !slices.ContainsFunc(r.failures, func(e error) bool { return e.Error() == err.Error() }) {
		r.failures = append(r.failures, err)
	}
}

func (r *Report) filed(branch string, changes []packedit.Change, err error) {
	r.fail(err)
	r.Changes = append(r.Changes, changes...)
	if len(changes) > 0 && !slices.Contains(r.branches, branch) {
		r.branches = append(r.branches, branch)
	}
}

// Lines tells a person what the run changed.
func (r Report) Lines() (lines []string) {
	for _, c := range r.Changes {
		verb := "added"
		if c.Updated {
			verb = "updated"
		}
		lines = append(lines, fmt.Sprintf("%s: %s %s (%s)", c.Path, verb, c.Title, c.Status))
	}
	for _, branch := range r.Committed {
		lines = append(lines, fmt.Sprintf("committed %s on %s", whypack.PathFor(branch), branch))
	}
	return lines
}

// Cautions tells a person what the run left undone.
func (r Report) Cautions() []string {
	if r.Unfinished == 0 {
		return r.Warnings
	}
	return append(slices.Clip(r.Warnings), hint.Format(
		"the time budget ran out with "+text.Count(r.Unfinished, "session", "sessions")+" unfinished", "errlog why sync has no time limit"))
}
