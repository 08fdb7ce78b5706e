package agent

import (
	"context"
	"slices"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

// readers print what is stored: an error in their output has not just happened.
const readers = "cat head tail less more grep egrep rg ag sed awk cut sort uniq wc nl tee diff jq ls find cd echo " +
	"printf true : pwd errlog get-content select-string"

func (h *handler) afterCommand(ctx context.Context) (string, error) {
	outcome := h.trueOutcome()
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
	m := recall.Open(ctx, p)
	defer m.Close()
	return m.Repeated(failure).Within(recall.Budget, "this error was logged before", "pipe the output to errlog recall"), unread(m)
}

// trueOutcome corrects the outcome that the host reports. The exit status of
// `make | tail` is only tail's, and that of `grep` says nothing of its output.
func (h *handler) trueOutcome() host.Outcome {
	commands := shell.Commands(h.Command, h.Dir)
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
