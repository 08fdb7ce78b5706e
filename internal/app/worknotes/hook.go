package worknotes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Installed says what InstallHook did.
type Installed struct {
	Changes []hooks.Change `json:"changes"`
	Notes   []string       `json:"notes"`
}

// InstallHook has git link commits to notes from now on. It does not turn on the gate.
func InstallHook(ctx context.Context, p *project.Project) (Installed, error) {
	if err := refuseAilogsHook(ctx, p); err != nil {
		return Installed{}, err
	}
	in, err := hooks.NewInstaller(ctx, p.Root)
	if err != nil {
		return Installed{}, err
	}
	if err := errors.Join(in.AddGitHook(ctx, hooks.PrepareCommitMsg), in.AddGitHook(ctx, hooks.LinkNotes)); err != nil {
		return Installed{}, fmt.Errorf("cannot install the hook: %w", err)
	}
	changes, err := in.Apply(ctx)
	if err != nil {
		return Installed{}, err
	}
	if s := hooks.Verify(ctx, p.Root, hooks.PrepareCommitMsg); !s.Live {
		return Installed{}, hint.New(s.Problem, s.Mend)
	}
	return Installed{changes, in.Notes}, nil
}

// refuseAilogsHook stops where ailog would go on amending each commit. Its lines
// may be part of a script of the user's, so only the user can take them out.
func refuseAilogsHook(ctx context.Context, p *project.Project) error {
	const name = "post-commit"
	dirs, err := p.Dirs(ctx)
	if err != nil {
		return err
	}
	dir := safefile.Dir(dirs.Hooks)
	script, _ := dir.ReadText(name, config.MaxSize) // a hook that cannot be read is not ailog's
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && (strings.Contains(line, trailerKey) || strings.Contains(line, "ailog ")) {
			return hint.New("ailog's own hook would amend each commit with a second trailer",
				fmt.Sprintf("delete %s, or ailog's lines in it, then try again", dir.Path(name)))
		}
	}
	return nil
}
