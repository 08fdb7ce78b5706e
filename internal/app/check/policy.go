package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Private is a log that git ignores, with the settings beside it.
type Private struct {
	Log    entry.Log
	Config project.Config
	// Since is when the settings were written. Older commits are from before the log.
	Since int64
}

// logAt is the log for a commit of this time. The receiver may be nil.
func (p *Private) logAt(time int64) entry.Log {
	if p == nil || time < p.Since {
		return nil
	}
	return p.Log
}

// OpenServer opens the repository in which git runs a server's hook. Objects that
// are still in quarantine are found through the environment.
func OpenServer(ctx context.Context, progress Progress) (Repo, error) {
	repo := Repo{Progress: progress}
	// With no work tree to start from, only git knows where the repository is.
	dir, err := repo.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if git.Exited(err, 128) {
		err = fmt.Errorf("cannot open the repository: %w", err)
	}
	repo.CommonDir = filepath.FromSlash(dir)
	return repo, err
}

// Open opens a project's repository, which may be bare. If named is set, the
// project's log holds over the one in the range's settings.
func Open(ctx context.Context, p *project.Project, named bool, progress Progress) (Repo, error) {
	if !p.InGit {
		return OpenServer(ctx, progress)
	}
	repo := Repo{Repo: p.Git, Progress: progress}
	if named {
		repo.LogFile = p.Config.Log.File
	}
	var err error
	if repo.CommonDir, err = p.CommonDir(); err != nil {
		return repo, err
	}
	// Settings that cannot be read matter only to a private log; a range takes its base's.
	own, openErr := project.Open(p.Root, repo.LogFile)
	if openErr == nil {
		p = own
	}
	if ignored, err := p.Git.Ignores(ctx, p.Config.Log.File); err != nil || !ignored {
		return repo, err
	}
	log, err := errorlog.Load(p)
	if errors.Is(err, errorlog.ErrNoLog) {
		return repo, nil
	}
	repo.Private = &Private{Log: log, Config: p.Config}
	if info, err := os.Stat(p.Files.Path(gate.SettingsFile)); err == nil {
		repo.Private.Since = info.ModTime().Unix()
	}
	return repo, errors.Join(openErr, err)
}

// policyOf takes the settings of the range's base, so that a range cannot loosen
// its own rules. Where errlog comes in within the range, they are those that it comes with.
func (repo Repo) policyOf(objects *git.Objects, r Range, commits []*git.Commit, report *Report) (*gate.Policy, error) {
	plain := project.DefaultConfig()
	plain.Log.File = cmp.Or(repo.LogFile, plain.Log.File)
	candidates := []string{r.Base, commits[0].Parent()}
	for _, c := range commits {
		if gitlog.Touched(plain.Log, c.Changes) || slices.ContainsFunc(c.Changes, func(ch git.Change) bool { return ch.Path == gate.SettingsFile }) {
			candidates = append(candidates, c.ID)
		}
	}
	for _, id := range slices.DeleteFunc(candidates, func(id string) bool { return id == "" }) {
		found, err := objects.Read(config.MaxSize, id+":"+gate.SettingsFile)
		if err == nil && found[0].ID == "" { // only then, as git unpacks all of a log to say that it is there
			found, err = objects.Read(0, id+":"+gate.SettingsFile, id+":"+plain.Log.File, id+":"+plain.Log.Dir())
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(o git.Object) bool { return o.ID != "" }) {
			continue
		}
		settings, err := project.ParseConfig(found[0].Data)
		if found[0].Size > config.MaxSize {
			err = safefile.TooLarge(gate.SettingsFile, config.MaxSize)
		}
		if err != nil {
			// To fail here would refuse the very commit that mends them.
			report.warn(fmt.Sprintf("the settings at %.8s cannot be read, so the defaults hold: %v", id, hint.Explain(err)))
			settings = plain
		}
		settings.Log.File = cmp.Or(repo.LogFile, settings.Log.File)
		return settings.Policy(), nil
	}
	if repo.Private != nil {
		return repo.Private.Config.Policy(), nil
	}
	return plain.Policy(), nil
}
