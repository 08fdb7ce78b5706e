package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/errlog-dev/errlog/internal/app/lastfailure"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

const pipeOutput = "pipe the failing command into it: COMMAND 2>&1 | errlog add --output - ..."

// keyLines gives the value of OUTPUT: from the file that --output names, or the last failure.
func (f entryFlags) keyLines(a *app, p *project.Project, file string) (string, error) {
	switch {
	case f.LastFailure && file != "":
		return "", usagef("--output cannot go with --last-failure")
	case f.LastFailure:
		lines, ok := lastfailure.Load(p)
		if !ok {
			return "", hint.New("no recent failure is remembered here: the agent hook and errlog recall keep one", pipeOutput)
		}
		return lines, nil
	case file == "":
		return "", nil
	}
	output, err := a.readOutput(file)
	if err != nil {
		return "", err
	}
	lines := signature.KeyLines(output)
	if lines == "" {
		return "", hint.New("the output is empty", "most programs print their errors to standard error: add 2>&1")
	}
	return lines, nil
}

// readOutput reads what a command printed from a file, or from standard input if that is "-".
func (a *app) readOutput(file string) (string, error) {
	in := a.in
	if file != "-" {
		opened, err := os.Open(file)
		if err != nil {
			// The text itself may have been given in place of a name, secrets and all.
			shown := text.Excerpt(file, 80)
			return "", hint.Add(fmt.Errorf("--output takes a file or -, and cannot read %q: %w", shown, errors.Unwrap(err)), pipeOutput)
		}
		defer opened.Close()
		in = opened
	}
	if isTerminal(in) {
		return "", hint.Add(usagef("--output - reads a command's output"), pipeOutput)
	}
	output, err := safefile.ReadAllText(in, "the output", recall.MaxOutput)
	return strings.ToValidUTF8(output, "?"), err
}

// forgetFailure is called once the entry is written.
func (f entryFlags) forgetFailure(p *project.Project) {
	if f.LastFailure {
		lastfailure.Forget(p)
	}
}
