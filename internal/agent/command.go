package agent

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/app/lastfailure"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

// readers print what is stored: an error in their output has not just happened.
const readers = "cat head tail less more grep egrep rg ag sed awk cut sort uniq wc nl tee diff jq ls find cd echo " +
	"printf true : pwd errlog get-content select-string"

// viewers are the readers that show a file as it is. Codex has no other way to read one.
const viewers = "cat head tail less more sed nl bat get-content"

func (h *handler) afterCommand(ctx context.Context) (string, error) {
	commands := shell.Commands(h.Command, h.Dir)
	told, err := h.recallFailure(ctx, h.trueOutcome(commands))
	if paths := filesOf(commands, edited); len(paths) > 0 {
		about, aboutErr := h.afterEdit(ctx, paths)
		told, err = told+about, errors.Join(err, aboutErr)
	}
	if paths := filesOf(commands, viewed); len(paths) > 0 {
		about, aboutErr := h.aboutFiles(ctx, paths)
		told, err = told+about, errors.Join(err, aboutErr)
	}
	return told, err
}

// viewed returns the names that a command may show.
func viewed(c shell.Command) []string {
	if !text.Among(c.Program(), viewers) || c.EditsInPlace() {
		return nil
	}
	return shell.Operands(c.Args[1:])
}

// edited returns the names that a command may change in place, or fill with text that it spells out.
func edited(c shell.Command) (names []string) {
	if c.EditsInPlace() || c.Program() == "tee" && c.Input != "" {
		return shell.Operands(c.Args[1:])
	}
	if c.Program() == "cat" && c.Input != "" {
		for _, w := range c.Writes {
			names = append(names, w.Path)
		}
	}
	return names
}

// filesOf returns the files among the names that the commands give.
func filesOf(commands []shell.Command, names func(shell.Command) []string) []string {
	const most = 20
	var paths []string
	for _, c := range commands {
		for _, name := range names(c) {
			if len(paths) == most {
				return paths
			}
			if info, err := os.Stat(c.Path(name)); err == nil && info.Mode().IsRegular() {
				paths = append(paths, c.Path(name))
			}
		}
	}
	return paths
}

// recallFailure keeps a command's failure for errlog add, and tells the entries that have its error.
func (h *handler) recallFailure(ctx context.Context, outcome host.Outcome) (string, error) {
	if outcome != host.Failed && outcome != host.Unknown {
		return "", nil
	}
	failure := signature.Of(h.Output)
	if outcome == host.Unknown && !failure.Evident() {
		return "", nil
	}
	p, err := project.Open(h.Dir, h.log)
	if err != nil {
		return "", err
	}
	h.survive(func() error { return lastfailure.Keep(p, h.Output) })
	m := recall.Open(ctx, p)
	defer m.Close()
	m.Hurried = true
	found := m.Repeated(failure)
	if found.Len() == 0 {
		return "", unread(m)
	}
	told, err := h.inSession(ctx, p, func(s *session) string { return s.recalled(found) })
	return told, errors.Join(unread(m), err)
}

// recalled quotes the entries of a repeated error. One that the session has heard takes a line.
func (s *session) recalled(found recall.Found) string {
	var reminders string
	found = found.Where(func(r *record.Record) bool {
		if s.heard(quotedTopic + r.ID) {
			reminders += reminder("this failure repeats", r.ID, r.Title)
			return false
		}
		return true
	})
	told, shown := found.Fit(recall.Budget, "this error was logged before", "pipe the output to errlog recall")
	for _, r := range found.Records(shown) {
		s.first(quotedTopic + r.ID)
	}
	return told + reminders
}

// trueOutcome corrects the outcome that the host reports. The exit status of
// `make | tail` is only tail's, and that of `grep` says nothing of its output.
func (h *handler) trueOutcome(commands []shell.Command) host.Outcome {
	switch {
	case len(commands) == 0 || h.Outcome == host.Interrupted:
	case !slices.ContainsFunc(commands, runsSomething):
		return host.Succeeded
	case h.Outcome == host.Succeeded && !runsSomething(commands[len(commands)-1]):
		return host.Unknown
	}
	return h.Outcome
}

func runsSomething(c shell.Command) bool {
	if c.Program() == "git" {
		return !slices.ContainsFunc(c.Args, func(arg string) bool { return text.Among(arg, "log show diff grep blame status") })
	}
	return len(c.Args) > 0 && !text.Among(c.Program(), readers)
}
