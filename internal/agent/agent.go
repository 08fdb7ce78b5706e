// Package agent answers the hooks of coding agents' hosts. It denies what skips
// the gate and adds the records that matter at that moment. It never approves
// a tool call, and no failure of its own blocks one.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/internal/agent/guard"
	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/hookfailure"
	"github.com/errlog-dev/errlog/internal/app/journal"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/app/safeguard"
	"github.com/errlog-dev/errlog/internal/app/start"
	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
	"github.com/errlog-dev/errlog/internal/why"
	"github.com/errlog-dev/errlog/internal/why/backend"
)

// Call is one run of the hook.
type Call struct {
	Host    string // the host that the hook was installed for, if known
	Log     string // the value of --log
	Payload io.Reader
	// Argv is a command from the shell wrapper, in place of a payload.
	Argv []string
}

// Answer returns the reply to a call. A failure gives an empty one, and is kept for doctor.
func Answer(ctx context.Context, call Call) (reply host.Reply) {
	// A distiller is an agent too, and would otherwise set off another.
	if os.Getenv(backend.GuardVariable) != "" {
		return host.Reply{}
	}
	h := handler{log: call.Log}
	h.survive(func() (err error) {
		if call.Host == "shell" || len(call.Argv) > 0 {
			reply = guardArgv(call.Argv)
			return nil
		}
		if err := h.read(call); err != nil {
			return err
		}
		reply, err = h.answer(ctx)
		return err
	})
	return reply
}

func guardArgv(argv []string) host.Reply {
	dir, _ := os.Getwd() // without it, only relative paths are misread
	c := shell.Command{Args: argv, Dir: filepath.ToSlash(dir), Env: map[string]string{}}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		c.Env[name] = value
	}
	if d := guard.Command(c); d != "" {
		return host.Reply{Stderr: reason(d) + "\n", Exit: host.ExitDeny}
	}
	return host.Reply{}
}

func reason(d guard.Denial) string { return "errlog: denied: " + secret.Hide(text.Line(string(d))) }

type handler struct {
	host.Event
	log string
}

func (h *handler) read(call Call) error {
	var err error
	h.Event, err = host.Parse(call.Payload, call.Host)
	if err != nil {
		return err
	}
	h.Dir, err = filepath.Abs(h.Dir)
	if err != nil {
		return err
	}
	if h.PowerShell {
		h.Command = shell.FromPowerShell(h.Command)
	}
	return nil
}

// absolute resolves a path as the host gave it.
func (h *handler) absolute(path string) string {
	return shell.Command{Dir: filepath.ToSlash(h.Dir)}.Path(path)
}

// paths returns the files that the tool reads or edits.
func (h *handler) paths() []string {
	var paths []string
	if h.Read != "" {
		paths = append(paths, h.absolute(h.Read))
	}
	for _, edit := range h.Edits {
		paths = append(paths, h.absolute(edit.Path))
	}
	return paths
}

// answer may give both a reply and an error: what could be read is still told.
func (h *handler) answer(ctx context.Context) (host.Reply, error) {
	if d := h.denial(); d != "" {
		if p, err := project.Find(h.Dir, h.log); err == nil && errorlog.Expected(p) {
			journal.Add(p, journal.Event{Kind: journal.Denied})
		}
		return h.Deny(reason(d)), nil
	}
	if h.Moment == host.Start || h.Moment == host.AfterTool {
		// The tool may have been a pull, or an edit of a private record.
		if p, err := project.Open(h.Dir, h.log); err == nil {
			safeguard.Run(ctx, p)
		}
	}
	var told string
	var err error
	switch {
	case h.Moment == host.Start:
		told, err = h.start(ctx)
	case h.Moment == host.TurnEnd || h.Moment == host.SessionEnd:
		err = h.end()
	case h.Moment == host.BeforeTool && h.Host.InformsBeforeTool && len(h.paths()) > 0:
		told, err = h.aboutFiles(ctx, h.paths())
	case h.Moment == host.AfterTool:
		told, err = h.afterTool(ctx)
	}
	return h.Inform(secret.Hide(told)), err
}

func (h *handler) afterTool(ctx context.Context) (told string, err error) {
	switch {
	case h.Command != "":
		told, err = h.afterCommand(ctx)
	case h.Outcome == host.Failed:
	case len(h.Edits) > 0:
		told, err = h.afterEdit(ctx, h.paths())
	case h.Read != "":
		told, err = h.aboutFiles(ctx, h.paths())
	}
	if h.Host.IgnoresReplyAt == "" {
		return told, err
	}
	told, deliverErr := h.deliver(ctx, told)
	return told, errors.Join(err, deliverErr)
}

// denial needs no project, so a broken settings file does not turn the guard off.
func (h *handler) denial() guard.Denial {
	if h.Moment != host.BeforeTool {
		return ""
	}
	d := guard.Script(h.Command, h.Dir)
	for _, edit := range h.Edits {
		edit.Path = h.absolute(edit.Path)
		d = cmp.Or(d, guard.File(edit))
	}
	return d
}

func (h *handler) start(ctx context.Context) (string, error) {
	p, err := project.Open(h.Dir, h.log)
	if err != nil {
		return "", err
	}
	if !h.Resumed {
		err = h.forgetSessions(p)
	}
	var warming sync.WaitGroup
	defer warming.Wait()
	warming.Go(func() {
		h.survive(func() error {
			m := recall.Open(ctx, p)
			defer m.Close()
			m.Warm(ctx)
			return nil
		})
	})
	b, briefErr := start.New(ctx, p, start.Options{Changed: true})
	if briefErr != nil {
		return "", cmp.Or(unlessNoLog(briefErr), err)
	}
	told := text.Clean(b.Text)
	var listed []string
	for line := range strings.Lines(told) {
		if item, ok := strings.CutPrefix(line, "- "); ok {
			id, _, _ := strings.Cut(item, " ")
			listed = append(listed, id)
		}
	}
	if len(listed) == 0 {
		return told, err
	}
	told, sessionErr := h.inSession(ctx, p, func(s *session) string {
		for _, id := range listed {
			s.first(listedTopic + id)
		}
		return told
	})
	return told, errors.Join(err, sessionErr)
}

// unlessNoLog passes over a project without a log, which may keep only decisions.
func unlessNoLog(err error) error {
	if errors.Is(err, errorlog.ErrNoLog) {
		return nil
	}
	return err
}

// end hands the transcript to the distiller.
func (h *handler) end() error {
	p, err := project.Open(h.Dir, h.log)
	switch {
	case err != nil:
		return err
	case h.Moment == host.TurnEnd:
		return why.TurnEnd(p, h.Transcript)
	}
	return why.SessionEnd(p, h.Transcript)
}

// survive runs a goroutine's work and keeps its failure: an error, a panic, or
// a memory fault from a mapped cache file that was truncated.
func (h *handler) survive(work func() error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if v := recover(); v != nil {
			hookfailure.Keep(h.Dir, fmt.Errorf("panic: %v", v))
		}
	}()
	if err := work(); err != nil {
		hookfailure.Keep(h.Dir, err)
	}
}
