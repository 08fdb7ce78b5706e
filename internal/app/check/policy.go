package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// Private is a log that git ignores, with the settings beside it.
type Private struct {
	Log    entry.Log
	Config project.Config
	// Since is when the settings were written. Older commits are from before the log.
	Since int64
}

// at is the private log for a commit of this time, or nil. The receiver may be nil.
func (p *Private) at(time int64) *Private {
	if p == nil || time < p.Since {
		return nil
	}
	return p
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

// Open opens a project's repository, which may be bare.
func Open(ctx context.Context, p *project.Project, progress Progress) (Repo, error) {
	if !p.InGit {
		return OpenServer(ctx, progress)
	}
	repo := Repo{Repo: p.Git, Progress: progress, LogFile: p.NamedLog}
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

// Previewing has the repository judge commits from before the log as if each had the log and the settings on disk.
func (repo Repo) Previewing(p *project.Project) (Repo, error) {
	log, err := errorlog.Load(p)
	if errors.Is(err, errorlog.ErrNoLog) {
		log, err = entry.Log{entry.Parse(p.Config.Log.File, "")}, nil
	}
	repo.Private = &Private{Log: log, Config: p.Config}
	return repo, err
}

// defaultPolicy is that of a commit with no settings file.
func (repo Repo) defaultPolicy() *gate.Policy {
	if repo.Private != nil {
		return repo.Private.Config.Policy()
	}
	c := project.DefaultConfig()
	c.Log.File = cmp.Or(repo.LogFile, c.Log.File)
	return c.Policy()
}
