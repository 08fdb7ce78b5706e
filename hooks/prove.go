package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/templates"
)

const trialLog = "[2000-01-01] AREA: probe\n  ERROR: the total is off\n  CAUSE: it was rounded twice\n  FIX: round once\n  STATUS: OPEN.\n"

// Trial is what Prove needs to know of a project.
type Trial struct {
	Settings []byte // the contents of its .errlog.toml
	Log      string // the path of the log under those settings
	Code     string // the path of a file that they count as code
}

// Prove has git take a logged fix, and then refuse an unlogged one under the
// project's settings, through a copy of the commit-msg hook that Verify found
// live. It does so in a scratch repository, so that neither the user's index
// and history nor their other hooks take part.
func Prove(ctx context.Context, root string, s Status, t Trial) (err error) {
	p := projectAt(root)
	common, err := p.CommonDir()
	if err != nil {
		return err
	}
	// Beside the real hooks if possible: the temporary folder may forbid programs.
	dir, err := os.MkdirTemp(common, "errlog-proof")
	if err != nil {
		dir, err = os.MkdirTemp("", "errlog-proof")
	}
	if err != nil {
		return fmt.Errorf("cannot set up the trial: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	script := s.script
	if script == nil {
		script = []byte(templates.Shim{Hook: CommitMsg.template()}.String())
	}
	repo, err := git.Scratch(ctx, dir)
	if err == nil {
		err = safefile.Dir(dir).Locked(func(tx *safefile.Tx) error { return tx.WriteMode(".git/hooks/commit-msg", script, runnable) })
	}
	if err != nil {
		return fmt.Errorf("cannot set up the trial: %w", err)
	}
	program := keyPath + "=" + recordedProgram(ctx, p)
	commit := func(files map[string]string, options ...string) error {
		for name, content := range files {
			if err := safefile.Dir(dir).Cache(name, []byte(content)); err != nil {
				return err
			}
		}
		if _, err := repo.Run(ctx, "add", "--all", "--force"); err != nil {
			return err
		}
		_, err := repo.Run(ctx, append([]string{"-c", program, "commit", "--quiet", "--allow-empty"}, options...)...)
		return err
	}
	if err := commit(map[string]string{"errors.txt": trialLog, "probe.c": "int probe;\n"}, "-m", "fix: a logged error (AREA: probe)"); err != nil {
		return fmt.Errorf("the hook refused a logged fix: %s", text.Line(err.Error()))
	}
	if err := commit(map[string]string{t.Log: trialLog, gate.SettingsFile: string(t.Settings)}, "--no-verify", "-m", "settings"); err != nil {
		return fmt.Errorf("cannot set up the trial: %w", err)
	}
	if commit(map[string]string{t.Code: "int changed;\n"}, "-m", "fix: an error that nobody logged") == nil {
		return errors.New("the hook let an unlogged fix through")
	}
	return nil
}
