// Package safeguard keeps git from hiding or overwriting records. In an ordinary
// clone it reads a file or two in the git folder, and starts no process.
package safeguard

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Run makes good what git has done to the records since the last run, and
// prepares for the next time. Call it before the records are read, and again
// after they are written. It returns what the user should be told.
func Run(ctx context.Context, p *project.Project) []string {
	if !p.InGit {
		return nil
	}
	own, common := p.Git.Folders()
	notes, err := keepPrivate(ctx, p, common)
	if err != nil {
		notes = append(notes, "a pull could overwrite your private records, as no spare could be kept: "+hint.Explain(err))
	}
	if err := widenSparse(ctx, p, own, common); err != nil {
		notes = append(notes, "this sparse checkout leaves out "+p.Config.Log.Dir()+", so entries are missing: "+hint.Explain(err))
	}
	return notes
}

// widenSparse adds the log's folder to a sparse checkout. Git would otherwise
// leave its entries off the disk, and refuse to stage a new one.
func widenSparse(ctx context.Context, p *project.Project, own, common string) error {
	folder := p.Config.Log.Dir()
	// The root's own files are in every cone. In a commit's hooks the index is git's to change.
	if !p.Config.Log.Split && !strings.Contains(folder, "/") || os.Getenv("GIT_INDEX_FILE") != "" {
		return nil
	}
	patterns, err := os.ReadFile(filepath.Join(own, "info", "sparse-checkout"))
	if err != nil || strings.Contains(string(patterns), folder) || !isSparse(own, common) {
		return nil //nolint:nilerr // no patterns, no sparse checkout
	}
	_, err = p.Git.Run(ctx, "sparse-checkout", "add", "--", folder)
	return err
}

// isSparse reads the setting as git writes it. The patterns stay behind when it is switched off.
func isSparse(own, common string) bool {
	for _, file := range []string{filepath.Join(own, "config.worktree"), filepath.Join(common, "config")} {
		settings, _ := os.ReadFile(file)
		if _, value, ok := strings.Cut(strings.ToLower(string(settings)), "\tsparsecheckout = "); ok {
			return strings.HasPrefix(value, "true")
		}
	}
	return false
}
