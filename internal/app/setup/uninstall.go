package setup

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/project"
)

// Uninstall removes what init and its like installed, the cache and this
// clone's own state. The records and .errlog.toml stay.
func Uninstall(ctx context.Context, p *project.Project, dryRun bool) (*Report, error) {
	in, err := hooks.NewInstaller(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	if err := in.RemoveAll(ctx, func() error {
		return errors.Join(Uninstruct(ctx, in, DecisionsFence()), Uninstruct(ctx, in, ErrorsFence()), removeCI(ctx, in))
	}); err != nil {
		return nil, err
	}
	r, err := finish(ctx, p, in, dryRun)
	if err != nil {
		return nil, err
	}
	if !in.SelfOnly && p.InGit && len(workTreeFiles(r.Changes)) > 0 {
		r.Notes = append(r.Notes, "the records and "+gate.SettingsFile+" stay; committing the changed files takes errlog out for your teammates too")
	}
	folders := []string{p.Files.Path(project.CacheDir)}
	if dirs, err := p.Dirs(ctx); err == nil {
		folders = append(folders, string(project.StateIn(dirs.Common)))
	}
	for _, folder := range folders {
		if _, err := os.Lstat(folder); err != nil {
			continue
		}
		r.Changes = append(r.Changes, hooks.Change{Action: hooks.Remove, Path: hooks.Shown(p.Root, folder)})
		if !dryRun {
			// A link in the folder's place is removed, not followed.
			if err := os.RemoveAll(folder); err != nil {
				return nil, fmt.Errorf("cannot remove errlog's own files: %w", err)
			}
		}
	}
	if !dryRun {
		r.Notes = append(r.Notes, leftovers(ctx, p)...)
	}
	return r, nil
}

// leftovers names the calls of errlog that people wrote themselves.
func leftovers(ctx context.Context, p *project.Project) []string {
	var notes []string
	for _, name := range []hooks.Name{hooks.CommitMsg, hooks.PrePush} {
		if s := hooks.Verify(ctx, p.Root, name); s.Live {
			notes = append(notes, s.Via+" still runs errlog for "+string(name)+" by a line that init did not write here; delete it yourself")
		}
	}
	return notes
}
