// Package safeguard keeps git from hiding or overwriting records. In an ordinary
// clone it reads a file or two in the git folder, and starts no process.
package safeguard

import (
	"context"
	"os"
	"path"
	"slices"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/whypack"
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
	_, common := p.Git.Folders()
	notes, err := keepPrivate(ctx, p, common)
	if err != nil {
		notes = append(notes, "a pull could overwrite your private records, as no spare could be kept: "+hint.Explain(err))
	}
	if err := widenSparse(ctx, p); err != nil {
		notes = append(notes, "this sparse checkout may leave records out: "+hint.Explain(err))
	}
	return notes
}

// widenSparse brings the folders of all the records into a sparse checkout.
func widenSparse(ctx context.Context, p *project.Project) error {
	// In a commit's hooks the index is git's to change.
	if os.Getenv("GIT_INDEX_FILE") != "" {
		return nil
	}
	log := p.Config.Log
	hidden, err := p.Git.HiddenAtRoot(ctx, gate.SettingsFile, log.File, log.Notes, log.Rules, ailog.File)
	if err != nil || len(hidden) == 0 && !errorlog.Expected(p) {
		return err
	}
	wanted := []string{log.Dir(), path.Dir(log.Notes), path.Dir(log.Rules), whypack.Dir}
	for _, name := range hidden {
		wanted = append(wanted, "/"+name)
	}
	if err := p.Git.WidenSparse(ctx, wanted...); err != nil || !slices.Contains(hidden, gate.SettingsFile) {
		return err
	}
	// The settings were out of sight when the project was opened.
	opened, err := project.Open(p.Root, "")
	if err != nil || p.NamedLog != "" {
		return err
	}
	p.Config = opened.Config
	return p.Git.WidenSparse(ctx, p.Config.Log.Dir(), "/"+p.Config.Log.File)
}
