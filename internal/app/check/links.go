package check

import (
	"context"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// CommitsOf lists the commits up to HEAD that name an entry, under its AREA or an earlier one.
func CommitsOf(ctx context.Context, p *project.Project, log entry.Log, e *entry.Entry, progress Progress) ([]fixindex.Commit, error) {
	return fixindex.Commits(ctx, p, log, e, progress, func(objects *git.Objects) func(string) entry.Log {
		state, _ := p.State() // the index has found it by now
		return (&logReader{objects: objects, names: p.Config.Log, state: state}).old
	})
}
