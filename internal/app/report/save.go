package report

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Save writes the page to a file, or with no name given to the cache folder, which git ignores. It returns the path.
func (r *Report) Save(p *project.Project, file string) (string, error) {
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		return "", err
	}
	if file == "" {
		cache, err := p.Cache()
		if err != nil {
			return "", hint.Add(err, "name another place with --out FILE")
		}
		file = cache.Path("report.html")
	}
	path, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	dir, name := safefile.Dir(filepath.Dir(path)), filepath.Base(path)
	// A slip of the shell's completion must not replace the log, or a source file.
	if ext := strings.ToLower(filepath.Ext(name)); ext != ".html" && ext != ".htm" {
		if old, err := dir.Read(name, maxPage); err == nil && len(old) > 0 && !bytes.HasPrefix(old, page.Bytes()[:len("<!doctype html>")]) {
			return "", hint.Add(fmt.Errorf("%s exists, and is no HTML page", file), "choose another name for --out")
		}
	}
	return file, dir.Cache(name, page.Bytes())
}

const maxPage = 1 << 30
