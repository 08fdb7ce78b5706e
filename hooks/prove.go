package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/templates"
)

const probeLog = "[2000-01-01] AREA: probe\n  ERROR: none\n  CAUSE: a trial of the gate\n  FIX: none\n  STATUS: OPEN.\n"

// Prove has git refuse an unlogged fix and take a logged one, through a copy of
// the commit-msg hook that Verify found live. It does so in a scratch repository,
// so that neither the user's index and history nor their other hooks take part.
func Prove(ctx context.Context, root string, s Status) (err error) {
	p := projectAt(root)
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
		return fmt.Errorf("cannot set up the trial: %w", err)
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
