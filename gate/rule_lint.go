package gate

import (
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/lint"
)

// RuleLint is broken by a changed file of the log that has lint errors.
const RuleLint Rule = "lint"

func (j *judge) lint() *Problem {
	changed := j.changedLogFiles()
	found := lint.Errors(changed, j.Linted)
	if len(found) == 0 {
		if len(changed) > 0 && changed[0].Path == j.policy.Log.File {
			j.verdict.Linted = changed[0]
		}
		return nil
	}
	message := "the log has " + text.Count(len(found), "error", "errors")
	for _, f := range found[:min(len(found), 5)] {
		message += "\n  " + f.String()
	}
	return &Problem{
		Rule: RuleLint, Message: message, File: found[0].File, Line: found[0].Line,
		Hints: []string{"mend the log until errlog lint passes, then git add " + text.ShellQuote(found[0].File)},
	}
}

// changedLogFiles lists the log's files that no parent has as they are now.
func (j *judge) changedLogFiles() []*entry.File {
	old := map[*entry.File]bool{}
	for _, parent := range j.Parents {
		if slices.Equal(parent.Log, j.Log) {
			return nil
		}
		for _, f := range parent.Log {
			old[f] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(j.Log), func(f *entry.File) bool { return old[f] })
}
