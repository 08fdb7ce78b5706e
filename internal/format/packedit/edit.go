package packedit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/edit/splice"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Editable returns an error for a pack that holds conflict markers, or cannot be read.
func Editable(p *whypack.Pack) error {
	if err := whypack.Legible(p.Text); err != nil {
		return fmt.Errorf("%s: %w", p.Path, err)
	}
	if p.Conflict != 0 {
		return hint.Add(fmt.Errorf("%s:%d: conflict markers", p.Path, p.Conflict), "resolve the conflict, then try again")
	}
	return nil
}

// Add puts a person's decision at the end of the Decisions section, and returns it as it stands there.
func Add(p *whypack.Pack, d whypack.Decision) (*whypack.Pack, whypack.Decision, error) {
	key := parseTitle(inline(d.Title)).key()
	if old := latest(p, key); old != nil && old.SupersededBy == "" {
		return nil, d, hint.Add(fmt.Errorf("%s:%d has this decision already", p.Path, old.Line), "edit it there, or choose another title")
	}
	p = appendSource(p, Render(d))
	return p, *latest(p, key), nil
}

// Approve notes under a decision that a person has reviewed it.
func Approve(p *whypack.Pack, d whypack.Decision, note string) *whypack.Pack {
	if d.Reviewed != "" {
		return p
	}
	return insert(p, d.Span.End, reviewLine(p.Source(d), note))
}

// reviewLine returns what to add to a decision's text to approve it.
func reviewLine(source, note string) string {
	line := "Reviewed: " + inline(note) + "\n"
	if last := source[strings.LastIndexByte(strings.TrimSpace(source), '\n')+1:]; whypack.IsField(last) {
		return line
	}
	return "\n" + line
}

// OneDecision tidies a person's text, which must be one decision and nothing else.
func OneDecision(source string) (string, error) {
	source = strings.TrimSpace(text.Clean(source)) + "\n"
	p := whypack.Parse("", source)
	if len(p.Decisions) != 1 || p.Source(p.Decisions[0]) != source || !whypack.KnownStatus(p.Decisions[0].Status) || p.Conflict+p.OpenFence > 0 {
		return source, fmt.Errorf("the text must be one decision: a ### title, then Status: %s, %s or %s",
			whypack.Directed, whypack.Discussed, whypack.AgentInitiated)
	}
	return source, nil
}

// Rewrite puts a text from OneDecision in the place of a decision, and approves it.
func Rewrite(p *whypack.Pack, d whypack.Decision, source, note string) *whypack.Pack {
	if whypack.Parse("", source).Decisions[0].Reviewed == "" {
		source += reviewLine(source, note)
	}
	return remember(replace(p, d.Span, source), d)
}

// Drop deletes a decision for good.
func Drop(p *whypack.Pack, d whypack.Decision) *whypack.Pack {
	return remember(replace(p, withGap(p, d.Span), ""), d)
}

// remember makes sure that the distiller will not write a decision again.
func remember(p *whypack.Pack, d whypack.Decision) *whypack.Pack {
	mark := MarkFor(d.Title)
	if slices.ContainsFunc(p.Marks, func(m whypack.Mark) bool { return m.Key == mark.Key }) {
		return p
	}
	return AddMarks(p, mark)
}

// AddMarks adds the marks that the pack lacks.
func AddMarks(p *whypack.Pack, marks ...whypack.Mark) *whypack.Pack {
	have := map[string]bool{}
	for _, m := range p.Marks {
		have[m.String()] = true
	}
	var lines strings.Builder
	for _, m := range marks {
		if line := m.String(); !have[line] {
			have[line] = true
			lines.WriteString(line + "\n")
		}
	}
	switch {
	case lines.Len() == 0:
		return p
	case len(p.Marks) > 0:
		return insert(p, p.Marks[len(p.Marks)-1].Span.End, lines.String())
	}
	p = started(p)
	if head := marksHeadSpan(p); head.End > 0 {
		return insert(p, head.End, "\n"+lines.String())
	}
	return insert(p, len(p.Text), "\n"+marksHead+lines.String())
}

func marksHeadSpan(p *whypack.Pack) whypack.Span {
	head := ownLineEnds(p, strings.TrimSuffix(marksHead, "\n"))
	if at := strings.LastIndex(p.Text, head); at >= 0 {
		return whypack.Span{Start: at, End: at + len(head)}
	}
	return whypack.Span{}
}

// started gives an empty pack its headings.
func started(p *whypack.Pack) *whypack.Pack {
	if strings.TrimSpace(p.Text) != "" {
		return p
	}
	return whypack.Parse(p.Path, blank(p.Name()))
}

// appendSource adds the text of decisions to the Decisions section.
func appendSource(p *whypack.Pack, source string) *whypack.Pack {
	p = started(p)
	section := p.DecisionsSpan
	if section.End == 0 {
		return insert(p, len(p.Text), "\n## Decisions\n\n"+source)
	}
	if at := strings.Index(p.Text[section.Start:section.End], whypack.NoDecisions); at >= 0 && len(p.Decisions) == 0 {
		at += section.Start
		return replace(p, whypack.Span{Start: at, End: at + len(whypack.NoDecisions)}, strings.TrimSuffix(source, "\n"))
	}
	return insert(p, section.End, "\n"+source)
}

// setIntent replaces the text of the Intent section, if the pack has one.
func setIntent(p *whypack.Pack, intent string) *whypack.Pack {
	if p.IntentSpan.End == 0 || p.Intent == intent {
		return p
	}
	return replace(p, p.IntentSpan, "## Intent\n\n"+cmp.Or(intent, whypack.NoIntent)+"\n")
}

// insert adds lines at the start of a line, or at the end of a text whose last line is open.
func insert(p *whypack.Pack, at int, lines string) *whypack.Pack {
	if at > 0 && p.Text[at-1] != '\n' {
		lines = "\n" + lines
	}
	return replace(p, whypack.Span{Start: at, End: at}, lines)
}

func replace(p *whypack.Pack, span whypack.Span, with string) *whypack.Pack {
	return apply(p, []splice.Edit{{Start: span.Start, End: span.End, New: with}})
}

// apply makes edits whose texts have LF line ends.
func apply(p *whypack.Pack, edits []splice.Edit) *whypack.Pack {
	for i := range edits {
		edits[i].New = ownLineEnds(p, edits[i].New)
	}
	return whypack.Parse(p.Path, splice.Apply(p.Text, edits))
}

func ownLineEnds(p *whypack.Pack, s string) string {
	return strings.ReplaceAll(s, "\n", block.LineEnd(p.Text))
}

// withGap widens a span over the blank line above it.
func withGap(p *whypack.Pack, span whypack.Span) whypack.Span {
	for _, gap := range [...]string{"\n", "\r\n"} {
		if strings.HasSuffix(p.Text[:span.Start], "\n"+gap) {
			span.Start -= len(gap)
			break
		}
	}
	return span
}
