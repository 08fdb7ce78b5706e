package setup

import (
	"errors"
	"os"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
)

// Uninstall removes what init and its like installed, the cache and this
// clone's own state. The records and .errlog.toml stay.
func Uninstall(p *project.Project, dryRun bool) (*Report, error) {
	in, err := hooks.NewInstaller(p)
	if err != nil {
		return nil, err
	}
	if err := in.RemoveAll(func() error {
		return errors.Join(Uninstruct(in, DecisionsFence()), Uninstruct(in, ErrorsFence()), removeCI(in))
	}); err != nil {
		return nil, err
	}
	r, err := finish(p, in, dryRun)
	if err != nil {
		return nil, err
	}
	if !in.SelfOnly && p.InGit && len(workTreeFiles(r.Changes)) > 0 {
		r.Notes = append(r.Notes, "the records and "+config.File+" stay; committing the changed files takes errlog out for your teammates too")
	}
	folders := []string{p.Files.Path(project.CacheDir)}
	if dirs, err := p.Dirs(); err == nil {
		folders = append(folders, string(project.StateIn(dirs.Common)))
	}
	for _, folder := range folders {
		if _, err := os.Lstat(folder); err != nil {
			continue
		}
		r.Changes = append(r.Changes, hooks.Change{Action: hooks.Remove, Path: hooks.Shown(p, folder)})
		if !dryRun {
			// A link in the folder's place is removed, not followed.
			if err := os.RemoveAll(folder); err != nil {
				return nil, err
			}
		}
	}
	if !dryRun {
		r.Notes = append(r.Notes, leftovers(p)...)
	}
	return r, nil
}

// leftovers names the calls of errlog that people wrote themselves.
func leftovers(p *project.Project) []string {
	var notes []string
	for _, name := range []hooks.Name{hooks.CommitMsg, hooks.PrePush} {
		if s := hooks.Verify(p, name); s.Live {
			notes = append(notes, s.Via+" still runs errlog for "+string(name)+" by a line that init did not write here; delete it yourself")
		}
	}
	return notes
}
