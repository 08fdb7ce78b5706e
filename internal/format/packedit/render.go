// Package packedit changes why-packs in place: it adds, reviews and drops
// decisions, files what the distiller found without undoing a person's work,
// and merges two versions of a pack. It does no I/O.
package packedit

import (
	"strings"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	headComment = "<!-- Written by errlog why. Read it before you share it; your edits and deletions are kept. -->"

	// grepathy reads only Intent and Decisions, and so passes over this section.
	marksHead = "## Distilled\n\n_Hashes of what errlog wrote, by which it knows your edits and deletions. Leave them in place._\n\n"
)

// blank returns the text of a pack with nothing in it.
func blank(name string) string {
	return "# Why: " + name + "\n\n" + headComment + "\n\n## Intent\n\n" + whypack.NoIntent + "\n\n## Decisions\n"
}

// Render returns a decision as a pack holds it. No value can pass for a
// heading, a field, a fence or a mark.
func Render(d whypack.Decision) string {
	var b strings.Builder
	b.WriteString("### " + inline(d.Title) + "\n\nStatus: " + d.Status)
	if note := inline(d.Note); note != "" {
		b.WriteString(" — " + note)
	}
	b.WriteString("\nTouches: " + renderTouches(d.Touches) + "\n")
	if body := paragraphs(d.Body); body != "" {
		b.WriteString("\n" + body + "\n")
	}
	gap := "\n"
	for _, field := range [...][2]string{
		{"Considered/rejected", d.Considered}, {"Risk", d.Risk}, {"Reviewer attention", d.Attention},
		{"Supersedes", d.Supersedes}, {"Reviewed", d.Reviewed},
	} {
		if value := inline(field[1]); value != "" {
			b.WriteString(gap + field[0] + ": " + value + "\n")
			gap = ""
		}
	}
	return b.String()
}

func renderTouches(touches []string) string {
	if len(touches) == 0 {
		return "(unspecified)"
	}
	quoted := make([]string, len(touches))
	for i, touch := range touches {
		quoted[i] = "`" + text.Line(strings.ReplaceAll(touch, "`", "")) + "`"
	}
	return strings.Join(quoted, ", ")
}

// defuse escapes what would hide text from a reviewer or fetch a picture for them.
func defuse(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "<!--", `<\!--`), "![", `!\[`)
}

func inline(s string) string { return defuse(text.Line(s)) }

// paragraphs keeps the lines of a text, and escapes those that look like structure.
func paragraphs(s string) string {
	lines := strings.Split(strings.TrimSpace(defuse(text.Clean(s))), "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if whypack.IsField(line) {
			lines[i] = strings.Replace(line, ":", `\:`, 1)
		}
		for _, prefix := range [...]string{"#", "```", "~~~", "<<<<<<<", ">>>>>>>", "======="} {
			if strings.HasPrefix(line, prefix) {
				lines[i] = `\` + line
			}
		}
	}
	return strings.Join(lines, "\n")
}
