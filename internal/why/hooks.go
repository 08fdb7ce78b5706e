package why

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/proc"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/why/backend"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/packstore"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// backgroundBudget ends a detached distill, so that no process stays behind.
const backgroundBudget = 15 * time.Minute

// active returns the clone's state if its hooks should act.
func active(p *project.Project) (state clonestate.State, ok bool, err error) {
	if !p.InGit || os.Getenv(backend.GuardVariable) != "" {
		return state, false, nil
	}
	state, consent, err := agreed(p)
	if errors.Is(err, clonestate.ErrNoConsent) {
		return state, false, nil
	}
	return state, err == nil && !consent.Off, err
}

// TurnEnd marks a transcript as having work, and starts a detached distill once
// it has grown enough. It reads no transcript and runs no git.
func TurnEnd(p *project.Project, transcriptPath string) error {
	state, ok, err := active(p)
	if !ok {
		return err
	}
	source, ok := transcript.Stat(transcriptPath)
	if !ok {
		return nil
	}
	session := state.Session(source)
	mark, err := markSession(p, session, source)
	if err != nil {
		return err
	}
	settings, err := clonestate.LoadSettings(p.Files)
	if err != nil {
		return err
	}
	progress, _ := session.Progress(source)
	auto, grown := settings.AutoDistill, source.Size-progress.Offset
	if !auto.Enabled || grown < max(1, auto.MinGrowthBytes) || time.Since(mark.Started).Abs() < time.Duration(auto.MinIntervalMs)*time.Millisecond {
		return nil
	}
	mark.Started = time.Now().UTC()
	if err := session.SetMark(mark); err != nil {
		return err
	}
	return startDistill(p, "--session="+source.ID)
}

// SessionEnd starts a detached distill: a host gives this hook too little time for a model.
func SessionEnd(p *project.Project, transcriptPath string) error {
	state, ok, err := active(p)
	if !ok {
		return err
	}
	source, ok := transcript.Stat(transcriptPath)
	if !ok {
		return startDistill(p, "--commit")
	}
	if _, err := markSession(p, state.Session(source), source); err != nil {
		return err
	}
	return startDistill(p, "--commit", "--session="+source.ID)
}

func markSession(p *project.Project, session clonestate.Session, source transcript.Source) (clonestate.Mark, error) {
	mark := session.Mark()
	path, err := filepath.Abs(source.Path)
	if err != nil || mark.Path == path && mark.Root == p.Root {
		return mark, err
	}
	mark.Path, mark.Root = path, p.Root
	return mark, session.SetMark(mark)
}

func startDistill(p *project.Project, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, append([]string{"why", "distill", "--from-hook", "--budget=" + backgroundBudget.String()}, args...)...)
	cmd.Dir = p.Root
	return proc.Detach(cmd)
}

// PrePush distills what the hooks missed, within the team's time budget, and
// says what is new. Nothing that happens here stops a push.
func PrePush(ctx context.Context, p *project.Project, w io.Writer) {
	_, ok, err := active(p)
	var report Report
	var b strings.Builder
	if ok {
		// A hook may have committed these in the background, so this may be the user's first sight of them.
		const most = 10
		titles := packstore.Unshared(ctx, p)
		for _, title := range titles[:min(len(titles), most)] {
			fmt.Fprintf(&b, "errlog: new decision on this branch: %s\n", title)
		}
		if len(titles) > most {
			fmt.Fprintf(&b, "errlog: and %d more in %s\n", len(titles)-most, whypack.Dir)
		}
		report, err = Distill(ctx, p, Options{Scope: SinceInit, Commit: CommitUnlessManual})
	}
	for _, line := range report.Lines() {
		fmt.Fprintf(&b, "errlog: %s\n", line)
	}
	if len(report.Committed) > 0 {
		b.WriteString("errlog: that commit is not part of this push; read it, then push again\n")
	}
	for _, warning := range report.Cautions() {
		fmt.Fprintf(&b, "errlog: warning: %s\n", warning)
	}
	if err != nil {
		fmt.Fprintf(&b, "errlog: warning: the push goes on, but distilling failed: %s\n", hint.Explain(err))
	}
	_, _ = io.WriteString(w, text.Shown(b.String()))
}
