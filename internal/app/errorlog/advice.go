package errorlog

import (
	"context"
	"fmt"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/project"
)

// Advisor returns what tells how to commit an entry's fix. It serves once. Make
// it before the entry is written, so that git is asked meanwhile.
func Advisor(ctx context.Context, p *project.Project) func(*entry.Entry) string {
	private := make(chan bool, 1)
	go func() {
		ignored := false
		if p.InGit {
			ignored, _ = p.Git.Ignores(ctx, p.Config.Log.File) // the usual advice serves if git cannot say
		}
		private <- ignored
	}()
	return func(e *entry.Entry) string {
		switch private := <-private; {
		case len(e.CommitIDs()) > 0 && private:
			return "COMMIT links it to its fix, which is guarded from now on."
		case len(e.CommitIDs()) > 0:
			return fmt.Sprintf("Commit %s, with no marker. COMMIT links it to its fix, which is guarded from then on.", e.File.Path)
		case private:
			return fmt.Sprintf("Put %s in the commit message. Git ignores the log, so do not stage it.", gate.MarkerFor(e))
		case p.Config.Gate.Scope == "all-code": // there, only a marker names an entry
		case e.Status == entry.Fixed:
			return fmt.Sprintf("Stage %s with the fix. Any other commit for it needs %s in its message.", e.File.Path, gate.MarkerFor(e))
		case e.Status == entry.Open:
			return fmt.Sprintf("Once it is fixed, run errlog prove %s --fix TEXT (with no test, resolve in place of prove), and stage %s with the fix.",
				e.ID(), e.File.Path)
		}
		return fmt.Sprintf("Stage %s with the fix, and put %s in the commit message.", e.File.Path, gate.MarkerFor(e))
	}
}
