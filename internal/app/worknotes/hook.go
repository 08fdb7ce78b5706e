package worknotes

import (
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// Installed says what InstallHook did.
type Installed struct {
	Changes []hooks.Change `json:"changes"`
	Notes   []string       `json:"notes"`
}

// InstallHook has git link commits to notes from now on. It does not turn on the gate.
func InstallHook(p *project.Project) (Installed, error) {
	if err := refuseAilogsHook(p); err != nil {
		return Installed{}, err
	}
	in, err := hooks.NewInstaller(p)
	if err != nil {
		return Installed{}, err
	}
	if err := in.AddGitHook(hooks.PrepareCommitMsg); err != nil {
		return Installed{}, err
	}
	if err := in.AddGitHook(hooks.LinkNotes); err != nil {
		return Installed{}, err
	}
	changes, err := in.Apply()
	if err != nil {
		return Installed{}, err
	}
	if s := hooks.Verify(p, hooks.PrepareCommitMsg); !s.Live {
		return Installed{}, fmt.Errorf("%s\nhint: %s", s.Problem, s.Mend)
	}
	return Installed{append([]hooks.Change{}, changes...), append([]string{}, in.Notes...)}, nil
}

// refuseAilogsHook stops where ailog would go on amending each commit. Its lines
// may be part of a script of the user's, so only the user can take them out.
func refuseAilogsHook(p *project.Project) error {
	const name = "post-commit"
	dirs, err := p.Dirs()
	if err != nil {
		return err
	}
	dir := safefile.Dir(dirs.Hooks)
	script, _ := dir.ReadText(name, config.MaxSize) // a hook that cannot be read is not ailog's
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && (strings.Contains(line, trailerKey) || strings.Contains(line, "ailog ")) {
			return fmt.Errorf("ailog's own hook would amend each commit with a second trailer\nhint: delete %s, or ailog's lines in it, then try again", dir.Path(name))
		}
	}
	return nil
}
