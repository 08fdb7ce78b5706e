package gate

// This file is half of rule 6: a change may not take a logged fix out.

import (
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// Edit is a changed file's contents. A side that does not exist is empty.
type Edit = undo.Edit

// Undone is a logged fix that a change takes out.
type Undone struct {
	undo.Finding
	Entry   *entry.Entry
	Commit  string
	Subject string
}

// replaysHistory reports whether the commit only brings in, or takes back, others.
func (j *judge) replaysHistory() bool { return j.Merge || j.Message.Reverts() != "" }

func (j *judge) undo() *Problem {
	if j.replaysHistory() || j.policy.Gate.Undo == "off" {
		return nil
	}
	var refusal *Problem
	for _, u := range j.Undone {
		if target := j.Message.Amends(); target != "" && (strings.HasPrefix(u.Subject, target) || strings.HasPrefix(u.Commit, target)) {
			continue
		}
		if dropsForbidden(u) {
			continue
		}
		if j.names(u.Entry) {
			j.Exemptions = append(j.Exemptions, fmt.Sprintf("undoes the fix of %q on purpose", brief(u.Entry.Area)))
			continue
		}
		blocks := u.Sure && j.policy.Gate.Undo == "block"
		verb := "may undo"
		if u.Sure {
			verb = "undoes"
		}
		message := fmt.Sprintf("this change %s the fix of %q", verb, brief(u.Entry.Area)) + quoteLines(u.Lines)
		message += fmt.Sprintf("\n  CAUSE: %s\n  fixed by %.8s %s\nhint: keep the fix; to undo it on purpose, put %s in the commit message",
			brief(u.Entry.Cause), u.Commit, brief(u.Subject), MarkerFor(u.Entry))
		problem := Problem{RuleUndo, message, u.Lines[0].Path, u.Lines[0].Number}
		if blocks && refusal == nil {
			refusal = &problem
		} else {
			j.Warnings = append(j.Warnings, problem)
		}
	}
	return refusal
}

// quoteLines quotes the first few lines that go, and the first few that come back.
func quoteLines(lines []undo.Shown) string {
	const most = 5
	var b strings.Builder
	count, left := map[byte]int{}, 0
	for _, l := range lines {
		if count[l.Sign]++; count[l.Sign] > most {
			left++
		} else {
			b.WriteString(quoteLine(l.Path, l.Number, l.Sign, l.Text))
		}
	}
	if left > 0 {
		b.WriteString("\n  and " + text.Count(left, "more line", "more lines"))
	}
	return b.String()
}

func quoteLine(path string, number int, sign byte, line string) string {
	return fmt.Sprintf("\n  %s:%d: %c %s", text.Line(path), number, sign, brief(secret.Redact(line)))
}

// MarkerFor is a marker that names the entry, and that is safe to paste into a shell.
func MarkerFor(e *entry.Entry) string {
	if marker := "(AREA: " + e.Area + ")"; len(marker) < 80 && !strings.ContainsAny(e.Area, "()\"'`$!\\") {
		return marker
	}
	return "(AREA: " + e.ID() + ")"
}
