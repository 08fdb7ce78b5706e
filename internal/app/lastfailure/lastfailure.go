// Package lastfailure remembers the key lines of the command that failed last in
// a work tree, so that logging the error takes no copying. They are kept in the
// cache folder, which git ignores.
package lastfailure

import (
	"os"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
)

const (
	name    = "last-failure.txt"
	path    = project.CacheDir + "/" + name
	maxSize = 64 << 10

	// maxAge keeps yesterday's failure out of today's entry.
	maxAge = 12 * time.Hour
)

// Keep replaces the last failure with this output's key lines. It passes over
// errlog's own refusals: a refused commit must not displace the failure that it asks about.
func Keep(p *project.Project, output string) error {
	if strings.Contains("\n"+output, "\nerrlog: ") {
		return nil
	}
	if _, err := os.Lstat(p.Files.Path(p.Config.Log.File)); err != nil {
		return nil //nolint:nilerr // a folder with no log gets no cache
	}
	lines := signature.KeyLines(output)
	if lines == "" {
		return nil
	}
	cache, err := p.Cache()
	if err != nil {
		return err
	}
	return cache.Cache(name, []byte(lines))
}

// Load returns the key lines of the last failure, if there is a recent one.
func Load(p *project.Project) (keyLines string, ok bool) {
	info, err := os.Stat(p.Files.Path(path))
	if err != nil || time.Since(info.ModTime()) > maxAge {
		return "", false
	}
	keyLines, err = p.Files.ReadText(path, maxSize)
	return keyLines, err == nil && keyLines != ""
}

// Forget drops the last failure once it is logged, so that it is not offered for another error.
func Forget(p *project.Project) {
	if resolved, err := p.Files.Resolve(path); err == nil {
		_ = os.Remove(resolved) // if it stays, it is only offered again
	}
}
