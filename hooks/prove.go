package hooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/proc"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/templates"
)

const probeLog = "[2000-01-01] AREA: probe\n  ERROR: none\n  CAUSE: none\n  FIX: none\n  STATUS: OPEN.\n"

// Prove has git refuse an unlogged fix and take a logged one, through a copy of
// the commit-msg hook that Verify found live. It does so in a scratch repository,
// so that neither the user's index and history nor their other hooks take part.
func Prove(ctx context.Context, p *project.Project, s Status) (err error) {
	dirs, err := p.Dirs(ctx)
	if err != nil {
		return err
	}
	// Beside the real hooks if possible: the temporary folder may forbid programs.
	dir, err := os.MkdirTemp(dirs.Common, "errlog-proof")
	if err != nil {
		if dir, err = os.MkdirTemp("", "errlog-proof"); err != nil {
			return err
		}
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	script := s.script
	if script == nil {
		script = []byte(templates.Shim{Hook: CommitMsg.template()}.String())
	}
	if err := safefile.Dir(dir).Locked(func(tx *safefile.Tx) error {
		return errors.Join(tx.WriteMode("hooks/commit-msg", script, runnable),
			tx.Write("errors.txt", []byte(probeLog)), tx.Write("probe.c", []byte("int probe;\n")))
	}); err != nil {
		return err
	}
	repo, err := git.Scratch(ctx, dir)
	if err != nil {
		return err
	}
	if _, err := repo.Run(ctx, "add", "errors.txt", "probe.c"); err != nil {
		return err
	}
	commit := func(message string) error {
		_, err := repo.Run(ctx, "-c", "core.hooksPath="+filepath.Join(dir, "hooks"), "-c", keyPath+"="+recordedProgram(ctx, p), "commit", "-qm", message)
		return err
	}
	if commit("fix: an error that nobody logged") == nil {
		return errors.New("the hook let an unlogged fix through")
	}
	if err := commit("fix: a logged error (AREA: probe)"); err != nil {
		return fmt.Errorf("the hook refused a logged fix: %s", text.Line(err.Error()))
	}
	return nil
}

// VerifyAgent checks a host's settings, then runs its command on a sample of
// git commit -n and expects the denial. A command that someone has changed is
// not run: the file may have come with the clone.
func VerifyAgent(p *project.Project, h Host) Status {
	mend := "run errlog init --agent " + h.Name
	installed, err := h.installed(p)
	if err != nil {
		return Status{Problem: err.Error(), Mend: "mend the file, then " + mend}
	}
	for _, e := range h.row.Hooks {
		switch command := installed[e.Name]; {
		case command == "" && Memory.has(e):
			return Status{Problem: h.row.Settings + " does not call errlog at " + e.Name, Mend: mend}
		case command != "" && !h.isPlain(command):
			return Status{Problem: "the command for " + e.Name + " in " + h.row.Settings + " is not the one that errlog writes", Mend: mend}
		}
	}
	if file := h.disabledBy(p); file != "" {
		return Status{Problem: file + " sets disableAllHooks", Mend: "delete that setting"}
	}
	guard := h.row.HookAt(host.BeforeTool)
	ctx, cancel := context.WithTimeout(context.Background(), guard.Timeout())
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", installed[guard.Name])
	var stdout bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout = p.Root, bytes.NewReader(h.row.Sample(p.Root)), &stdout
	if err := proc.RunTree(cmd); cmd.ProcessState == nil {
		return Status{Problem: "cannot try its hook: " + err.Error(), Mend: "put sh, which comes with git, on PATH"}
	}
	if !host.Denied(stdout.Bytes(), cmd.ProcessState.ExitCode()) {
		return Status{Problem: "its hook did not deny git commit -n", Mend: "put this version of errlog on PATH, or " + mend}
	}
	return Status{Live: true, Via: strings.Join(slices.DeleteFunc(h.row.Files(), func(file string) bool { return !mentionsErrlog(p, file) }), ", ")}
}
