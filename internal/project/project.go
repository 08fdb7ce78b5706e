// Package project finds the root of the user's project, with its settings and
// errlog's own folders. It starts no process until a git path is asked for.
package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// CacheDir is the folder in the work tree for what can be derived again.
const CacheDir = ".errlog.cache"

// ErrNoGit is the answer to a question about git outside a repository.
var ErrNoGit = hint.New("this is not a git repository", "run git init, then errlog init")

// Project is a work tree, or a plain folder with a log in it.
type Project struct {
	Root   string
	InGit  bool
	Files  safefile.Dir
	Git    git.Repo
	Config Config
	// NamedLog is the log that the user named, if any, which holds over the settings.
	NamedLog string

	readOnly bool // see Others

	askDirs sync.Once
	dirs    git.Dirs
	dirsErr error
}

// Dirs asks git where the hooks are, once.
func (p *Project) Dirs(ctx context.Context) (git.Dirs, error) {
	if !p.InGit {
		return git.Dirs{}, ErrNoGit
	}
	p.askDirs.Do(func() { p.dirs, p.dirsErr = p.Git.Dirs(ctx) })
	return p.dirs, p.dirsErr
}

// Open finds the project around dir. Where log names a file, the project is the
// one around that file, and the file is its log.
func Open(dir, log string) (*Project, error) {
	p, err := Find(dir, log)
	if err != nil {
		return nil, err
	}
	data, err := p.Files.Read(gate.SettingsFile, config.MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if p.Config, err = ParseConfig(data); err != nil {
		return nil, err
	}
	p.Config.Log.File = cmp.Or(p.NamedLog, p.Config.Log.File)
	return p, nil
}

// Find is Open with the default settings, for work that a broken settings file must not stop.
func Find(dir, log string) (*Project, error) {
	if log != "" {
		if !filepath.IsAbs(log) {
			log = filepath.Join(dir, log)
		}
		dir = filepath.Dir(log)
	}
	dir, err := physical(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Config: DefaultConfig()}
	p.Root, p.InGit = findRoot(dir, log == "")
	p.Files, p.Git = safefile.Dir(p.Root), git.Repo{Dir: p.Root}
	if log != "" {
		p.Config.Log.File, err = p.Rel(filepath.Join(dir, filepath.Base(log)))
		p.NamedLog = p.Config.Log.File
	}
	return p, err
}

// physical is an absolute path with the links in its existing folders resolved,
// as git sees it.
func physical(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if real, err := filepath.EvalSymlinks(dir); err == nil || filepath.Dir(dir) == dir {
		return real, err
	}
	parent, err := physical(filepath.Dir(dir))
	return filepath.Join(parent, filepath.Base(dir)), err
}

// findRoot prefers a work tree, then the nearest settings file, then the nearest log.
func findRoot(dir string, byLog bool) (root string, inGit bool) {
	if tree := os.Getenv("GIT_WORK_TREE"); tree != "" {
		if tree, err := physical(tree); err == nil {
			if rel, err := filepath.Rel(tree, dir); err == nil && filepath.IsLocal(rel) {
				return tree, true
			}
		}
	}
	if root, ok := above(dir, ".git"); ok {
		return root, true
	}
	if root, ok := above(dir, gate.SettingsFile); ok {
		return root, false
	}
	if root, ok := above(dir, DefaultConfig().Log.File); ok && byLog {
		return root, false
	}
	return dir, false
}

func above(dir, name string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Rel turns a path as the user gives it, absolute or from the working folder,
// into one from the root with forward slashes.
func (p *Project) Rel(path string) (string, error) {
	path = filepath.Clean(path)
	dir, err := physical(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(p.Root, filepath.Join(dir, filepath.Base(path)))
	if err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s is outside %s", path, p.Root)
	}
	return filepath.ToSlash(rel), nil
}

// Cache makes and returns the cache folder, which git ignores. It is in the work
// tree because sandboxes make .git read-only; a commit could put files there
// too, so nothing in it may decide a verdict or a consent.
func (p *Project) Cache() (safefile.Dir, error) {
	const ignore = CacheDir + "/.gitignore"
	if p.readOnly {
		return "", errReadOnly
	}
	dir, err := p.Files.Resolve(CacheDir)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(p.Files.Path(ignore)); err != nil {
		return safefile.Dir(dir), p.Files.Cache(ignore, []byte("*\n"))
	}
	return safefile.Dir(dir), nil
}

// CommonDir is the git folder that all worktrees share.
func (p *Project) CommonDir() (string, error) {
	if !p.InGit {
		return "", ErrNoGit
	}
	_, common := p.Git.Folders()
	return common, nil
}

// State is errlog's folder inside the clone's git folder, which no commit can
// write to. It may not exist yet, and may be read-only.
func (p *Project) State() (safefile.Dir, error) {
	dir, err := p.CommonDir()
	return StateIn(dir), err
}

// StateIn is State for a git folder that is known already.
func StateIn(commonDir string) safefile.Dir { return safefile.Dir(filepath.Join(commonDir, "errlog")) }
