package whypack

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/text/markdown"
)

// The lines that stand in an empty section.
const (
	NoIntent    = "_No intent recorded yet._"
	NoDecisions = "_No decisions recorded yet._"
)

// Parse reads a pack's text. It accepts anything: what is not part of the
// format is the user's own, and stays in Text.
func Parse(path, text string) *Pack {
	p := parser{pack: &Pack{Path: path, Text: text}, seen: map[string]int{}}
	p.run()
	Link([]*Pack{p.pack})
	return p.pack
}

type parser struct {
	pack *Pack
	seen map[string]int // how often each title has occurred

	section *Span // the known section that the line is in, if any
	current Decision
	open    bool    // current is being read
	inHead  bool    // only Status and Touches have come since the title
	body    Span    // the run of body lines being read
	field   *string // the trailing field that a further line would continue
}

func (p *parser) run() {
	text := p.pack.Text
	code := markdown.FindCode(text)
	p.pack.OpenFence = code.Unclosed
	unmarked := strings.TrimPrefix(text, "\ufeff")
	at, n := len(text)-len(unmarked), 0
	for raw := range strings.Lines(unmarked) {
		line, span := strings.TrimSpace(raw), Span{at, at + len(raw)}
		at, n = span.End, n+1
		if line == "" {
			p.field = nil
			continue
		}
		if p.pack.Conflict == 0 && !code.Covers(span.Start) && merge3.IsMarker(strings.TrimSuffix(raw, "\n")) {
			p.pack.Conflict = n
		}
		if code.Covers(span.Start) {
			p.field = nil
			p.bodyLine(span)
		} else {
			p.line(raw, line, span, n)
		}
		if p.section != nil {
			p.section.End = span.End
		}
	}
	p.finish()
	_, intent, _ := strings.Cut(text[p.pack.IntentSpan.Start:p.pack.IntentSpan.End], "\n")
	if tidy(intent) != NoIntent {
		p.pack.Intent = tidy(intent)
	}
}

func (p *parser) line(raw, line string, span Span, n int) {
	if mark, ok := parseMark(line); ok {
		p.finish()
		p.section = nil
		mark.Span = span
		p.pack.Marks = append(p.pack.Marks, mark)
		return
	}
	switch level, title := heading(raw); {
	case level == 1 && p.open, level == 0, level > 3:
		if p.open {
			p.decisionLine(line, span)
		}
	case level == 3:
		p.finish()
		// Elsewhere than under Decisions, a heading is the user's own unless
		// a Status or Touches line follows it.
		if p.section == &p.pack.DecisionsSpan || startsWithField(p.pack.Text[span.End:]) {
			if p.section == &p.pack.IntentSpan {
				p.section = nil
			}
			p.current = Decision{Title: title, Touches: []string{}, Path: p.pack.Path, Line: n, Span: span}
			p.open, p.inHead = true, true
		}
	default:
		p.finish()
		p.section = nil
		if strings.EqualFold(title, "Decisions") {
			p.section = &p.pack.DecisionsSpan
		} else if strings.EqualFold(title, "Intent") && p.pack.IntentSpan.End == 0 {
			p.section = &p.pack.IntentSpan
		}
		if p.section != nil {
			p.section.Start = span.Start
		}
	}
}

func (p *parser) decisionLine(line string, span Span) {
	d := &p.current
	d.Span.End = span.End
	label, value := labelOf(line)
	switch field := d.trailing(label); {
	case p.inHead && label == "status":
		d.Status, d.Note = parseStatus(value)
	case p.inHead && label == "touches":
		d.Touches = appendTouches(d.Touches, value)
	case field != nil:
		p.flushBody()
		p.field = field
		*field = join(*field, " ", value)
	case p.field != nil:
		*p.field = join(*p.field, " ", line)
	default:
		p.bodyLine(span)
	}
}

func (p *parser) bodyLine(span Span) {
	if !p.open {
		return
	}
	if p.body.End == 0 {
		p.body.Start = span.Start
	}
	p.body.End, p.current.Span.End, p.inHead = span.End, span.End, false
}

func (p *parser) flushBody() {
	if p.body.End > 0 {
		p.current.Body = join(p.current.Body, "\n\n", tidy(p.pack.Text[p.body.Start:p.body.End]))
		p.body = Span{}
	}
}

func (p *parser) finish() {
	if !p.open {
		return
	}
	p.flushBody()
	d := &p.current
	name := p.pack.Name() + "\n" + d.Title
	p.seen[d.Title]++
	if p.seen[d.Title] > 1 {
		name += "\n" + strconv.Itoa(p.seen[d.Title])
	}
	d.ID = Hash(norm.NFC.String(name))
	p.pack.Decisions = append(p.pack.Decisions, *d)
	p.open, p.field = false, nil
}

func (d *Decision) trailing(label string) *string {
	switch label {
	case "considered/rejected":
		return &d.Considered
	case "risk":
		return &d.Risk
	case "reviewer attention":
		return &d.Attention
	case "supersedes":
		return &d.Supersedes
	case "reviewed":
		return &d.Reviewed
	}
	return nil
}

func tidy(s string) string { return strings.ReplaceAll(strings.TrimSpace(s), "\r\n", "\n") }

func join(a, sep, b string) string {
	if a == "" {
		return b
	}
	return a + sep + b
}
