package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// secrets refuses a secret that the commit adds to a record other than the log,
// which lint covers. One that a parent had already must not stop every later note.
func (j *judge) secrets() *Problem {
	for _, c := range j.Changes {
		if c.ID == "" || !j.policy.isRecord(c.Path) || j.policy.Log.Holds(c.Path) {
			continue
		}
		old, now := j.Repo.Blob(c.OldID), j.Repo.Blob(c.ID)
		// These files mostly grow at the end. Only that part is read then, from the start of its line.
		from := 0
		if strings.HasPrefix(now, old) {
			from = strings.LastIndexByte(old, '\n') + 1
		}
		for _, m := range secret.Find(now[from:]) {
			value := now[from+m.Start : from+m.End]
			merged := func(p Parent) bool { return strings.Contains(j.Repo.Blob(p.ID+":"+c.Path), value) }
			if strings.Contains(old, value) || j.isMerge() && slices.ContainsFunc(j.Parents, merged) {
				continue
			}
			line := 1 + strings.Count(now[:from+m.Start], "\n")
			return &Problem{
				Rule: RuleLint, File: c.Path, Line: line,
				Message: fmt.Sprintf("%s:%d: this looks like a secret (%s)", text.Line(c.Path), line, m.Kind),
				Hints:   []string{"write " + secret.Mask + " in its place, then git add " + text.ShellQuote(c.Path) + "; revoke it if it was shared"},
			}
		}
	}
	return nil
}
