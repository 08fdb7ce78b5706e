package gate

// This file points a reviewer at what passes the gate, but deserves a second look.

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// Flag is something in a commit for a reviewer to look at.
type Flag struct {
	Kind    FlagKind `json:"kind"`
	Message string   `json:"message"`
}

// FlagKind says why a commit is flagged.
type FlagKind string

// The kinds of Flag.
const (
	FlagLoosened   FlagKind = "loosened"     // the settings are loosened
	FlagGivenUp    FlagKind = "given-up"     // an entry, a fix, a pattern or a test is given up on purpose
	FlagReverted   FlagKind = "reverted"     // the same, by a revert
	FlagOldEntry   FlagKind = "old-entry"    // a fix names an entry that was FIXED long before
	FlagOtherFiles FlagKind = "other-files"  // a fix names an entry about other files
	FlagReadsAsFix FlagKind = "reads-as-fix" // a refactor: or chore: speaks of a bug
)

// FlagLines gives the messages of the first few flags. A commit that removes a whole log has thousands.
func FlagLines(flags []Flag) []string {
	const most = 20
	var lines []string
	for _, f := range flags[:min(len(flags), most)] {
		lines = append(lines, f.Message)
	}
	if len(flags) > most {
		lines = append(lines, fmt.Sprintf("and %d more, which errlog check --json lists", len(flags)-most))
	}
	return lines
}

// longAgo is the age past which a commit is unlikely to be a follow-up to an entry's fix.
const longAgo = 30 * 24 * time.Hour

func (j *judge) flag(kind FlagKind, message string) {
	j.verdict.Flags = append(j.verdict.Flags, Flag{kind, message})
}

// gaveUp records a protection that the commit was allowed to give up. The reason may be empty.
func (j *judge) gaveUp(what, reason string) {
	switch {
	case j.Message.IsRevert():
		j.flag(FlagReverted, "this revert takes out "+what)
	case reason != "":
		j.flag(FlagGivenUp, "gives up "+what+": "+brief(reason))
	default:
		j.flag(FlagGivenUp, "gives up "+what)
	}
}

// review is the last rule, and refuses nothing.
func (j *judge) review() *Problem {
	for _, u := range j.verdict.Undone {
		if u.Entry != nil {
			j.gaveUp(fmt.Sprintf("the fix of %q (%.8s %s)", brief(u.Entry.Area), u.Commit, brief(u.Subject)), "")
		}
	}
	if large := j.Repo.TooLarge(); len(large) > 0 {
		j.notApplied(fmt.Sprintf("text files over %s are not compared with fixes, tests or FORBID: %s", text.Size(undo.MaxFile), brief(strings.Join(large, ", "))))
	}
	if j.Stage != Committed || len(j.Parents) == 0 {
		return nil
	}
	j.reviewNarrowedForbid()
	if j.replaysHistory() || !j.code {
		return nil
	}
	for _, e := range j.verdict.Entries {
		// A marker that is there to give something up claims no fix.
		if !slices.ContainsFunc(j.verdict.Flags, func(f Flag) bool { return f.Kind == FlagGivenUp }) {
			j.reviewNamed(e)
		}
	}
	kind := j.Message.Type()
	if len(j.verdict.Entries) > 0 || (kind != "refactor" && kind != "chore") || j.policy.exempts(j.Author) {
		return nil
	}
	if word := j.Message.bugWord(); word != "" {
		j.flag(FlagReadsAsFix, fmt.Sprintf("is declared a %s, but its message says %q, and it names no entry", kind, word))
	}
	return nil
}

// reviewNarrowedForbid flags a change of FILES that takes files out of a FORBID. That is
// also how a pattern follows a renamed file, so it needs no marker.
func (j *judge) reviewNarrowedForbid() {
	if j.isMerge() {
		return
	}
	for _, edit := range j.compareLogs(j.Parents[0].Log, j.Log).Edited {
		if len(edit.Old.Forbid) == 0 || len(edit.New.Forbid) == 0 || len(edit.New.Files) == 0 {
			continue
		}
		covered := pathmatch.Files(edit.New.Files)
		left := slices.DeleteFunc(slices.Clone(edit.Old.Files), func(path string) bool {
			return slices.Contains(edit.New.Files, path) || covered.Match(path)
		})
		if len(edit.Old.Files) == 0 {
			left = []string{"all files but " + strings.Join(edit.New.Files, ", ")}
		}
		if len(left) > 0 {
			j.gaveUp(fmt.Sprintf("the FORBID of %q in %s", brief(edit.New.Area), brief(strings.Join(left, ", "))), "")
		}
	}
}

// reviewNamed asks whether the entry is really this fix's, or only a way through the gate.
func (j *judge) reviewNamed(e *entry.Entry) {
	last := e.Date
	for _, seen := range e.Seen {
		last = max(last, seen[:min(len(seen), len(time.DateOnly))])
	}
	if day, err := time.Parse(time.DateOnly, last); err == nil && j.Time.Sub(day) > longAgo && j.wasFixed(e) {
		j.flag(FlagOldEntry, fmt.Sprintf("names %q, which was FIXED already, and was last seen on %s", brief(e.Area), last))
	}
	files := pathmatch.Files(e.Files)
	if len(e.Files) > 0 && !slices.ContainsFunc(j.Changes, func(c Change) bool { return files.Match(c.Path) || files.Match(c.OldPath) }) {
		j.flag(FlagOtherFiles, fmt.Sprintf("names %q, but changes none of its files (%s)", brief(e.Area), brief(strings.Join(e.Files, ", "))))
	}
}

// bugWord finds the word that would make this a fix, had its subject declared no type.
func (m Message) bugWord() string {
	if m.routine() != "" || m.Cosmetic() {
		return ""
	}
	m.Subject = parseSubject(m.Subject).description
	return m.FixWord()
}
