package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Folders finds the git folder of the work tree at r.Dir, and the one that all work trees share.
// Every commit needs them before anything else, so it follows git's pointer files and runs nothing.
func (r Repo) Folders() (own, common string) {
	own = r.path(cmp.Or(r.getenv("GIT_DIR"), ".git"))
	own = cmp.Or(pointer(own), own)
	return own, r.path(cmp.Or(r.getenv("GIT_COMMON_DIR"), pointer(filepath.Join(own, "commondir")), own))
}

// getenv reads a variable, unless Env removes it.
func (r Repo) getenv(name string) string {
	if slices.Contains(r.Env, name) {
		return ""
	}
	return os.Getenv(name)
}

func (r Repo) path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(r.Dir, name)
}

// pointer returns the folder that one of git's pointer files names, or "" if it is no such file.
func pointer(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	target := strings.TrimRight(strings.TrimPrefix(string(data), "gitdir: "), "\r\n")
	return Repo{Dir: filepath.Dir(file)}.path(filepath.FromSlash(target))
}

// Dirs are the folders that hold a work tree's hooks, as absolute paths with no links in them.
type Dirs struct {
	Common string // the git folder that all work trees share
	Hooks  string // where git looks for hooks
}

// Dirs asks git where it looks for hooks, which any of its settings files may say.
func (r Repo) Dirs(ctx context.Context) (Dirs, error) {
	hooks, err := r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return Dirs{}, err
	}
	if strings.Contains(hooks, "\n") {
		return Dirs{}, hint.Add(fmt.Errorf("git gave unexpected paths: %q", hooks), "errlog needs git 2.31 or later")
	}
	_, common := r.Folders()
	common, err = filepath.EvalSymlinks(common)
	return Dirs{common, filepath.FromSlash(hooks)}, err
}
