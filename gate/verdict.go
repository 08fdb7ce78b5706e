package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Rule names what a commit broke.
type Rule string

// Problem is one thing that is wrong with a commit.
type Problem struct {
	Rule    Rule
	Message string   // the first line says what is wrong; any others give the evidence
	Hints   []string // the ways on
	File    string
	Line    int
}

// Text is the message with its hints below it.
func (p Problem) Text() string { return hint.Format(p.Message, p.Hints...) }

// Verdict is the gate's answer.
type Verdict struct {
	Refusal  *Problem
	Warnings []Problem
	// Skipped is true of a commit from before the log, to which no rule applies.
	Skipped bool
	// Entries are those that the commit names, by a marker or by resolving them.
	Entries []*entry.Entry
	// Touched are the fixes whose lines the change rewrites or takes out. The commit hook does not look for them.
	Touched []Touch
	// Undone are the fixes that the commit is allowed to take out, as a revert or by naming their entries.
	Undone []Touch
	// Exemptions say why a rule let the commit through.
	Exemptions []string
	// Notes are worth a line, though nothing is wrong.
	Notes []string
	// NotApplied are those of the notes that say why a rule could not be applied in full.
	NotApplied []string
	// Flags are for a reviewer.
	Flags []Flag
	// Linted is the log's main file, if it was linted and has no errors.
	Linted *entry.File
	// AltersTest is true of a change to a fix's test that would be warned of, if the fix were rewritten too.
	AltersTest bool
}

// Touch is a fix that a change has something to do with, and the first line concerned.
type Touch struct {
	Entry           *entry.Entry // nil for a past fix
	Commit, Subject string       // the fix's
	Path            string
	Line            int
}

// OK reports whether the commit may land.
func (v Verdict) OK() bool { return v.Refusal == nil }

// Text is what there is to say of the verdict, each point after a prefix. A clean pass has nothing.
func (v Verdict) Text(prefix string) string {
	var b strings.Builder
	for _, note := range v.Notes {
		fmt.Fprintf(&b, "%snote: %s\n", prefix, note)
	}
	// Nothing in a revert's own message has told its author what it takes out.
	reverted := slices.DeleteFunc(slices.Clone(v.Flags), func(f Flag) bool { return f.Kind != FlagReverted })
	for _, line := range FlagLines(reverted) {
		fmt.Fprintf(&b, "%snote: %s\n", prefix, line)
	}
	for _, w := range v.Warnings {
		fmt.Fprintf(&b, "%swarning [%s]: %s\n", prefix, w.Rule, w.Text())
	}
	if p := v.Refusal; p != nil {
		fmt.Fprintf(&b, "%sblocked [%s]: %s\n", prefix, p.Rule, p.Text())
	}
	return b.String()
}

// Choices lists the first few entries, a line each.
func Choices(entries []*entry.Entry) string {
	const most = 5
	var b strings.Builder
	for _, e := range entries[:min(len(entries), most)] {
		b.WriteString("\n  " + e.Label())
	}
	if len(entries) > most {
		fmt.Fprintf(&b, "\n  and %d more", len(entries)-most)
	}
	return b.String()
}

// MarkerFor is a marker that names the entry, and that is safe to paste into a shell.
func MarkerFor(e *entry.Entry) string {
	if marker := "(AREA: " + e.Area + ")"; len(marker) < 80 && !strings.ContainsAny(e.Area, "()\"'`$!\\") {
		return marker
	}
	return "(AREA: " + e.ID() + ")"
}

// brief puts a value on one line of a message.
func brief(value string) string { return text.Clip(text.Line(value), 200) }
