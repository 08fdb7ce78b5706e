package entry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// style is how a file's or an entry's lines are laid out.
type style struct{ indent, eol string }

const plainIndent = "  "

// Normalize puts values in the form in which they read back: no white space around
// a value or at the end of a line, LF between lines, and the AREA on one line.
// It refuses what a log cannot hold.
func (v *Values) Normalize() error {
	normal := Values{Date: plainDate(strings.TrimSpace(v.Date)), Area: strings.Join(strings.Fields(v.Area), " ")}
	for name, value := range v.Each {
		if len(value) > MaxValue && !IsLenient(name) {
			return hint.Add(fmt.Errorf("%s is over the limit of %s", name, text.Size(MaxValue)), "keep the lines that identify the error")
		}
		if strings.Contains(value, "\x00") {
			return fmt.Errorf("%s holds a NUL byte, so it is not text", name)
		}
		lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(value), "\n")
		for i, line := range lines {
			lines[i] = trimEnd(line)
		}
		if name != FieldArea {
			bodySpecs[rank(name)].set(&normal, strings.TrimSpace(strings.Join(lines, "\n")))
		}
	}
	*v = normal
	return nil
}

// Format writes normalized values as an entry's lines.
func (v *Values) Format(eol string) string {
	s := style{plainIndent, eol}
	out := s.header(v.Date, v.Area)
	for _, spec := range bodySpecs {
		out += s.fields(spec.Name, spec.written(v))
	}
	return out
}

// written is get, with the full stop that agent-error-log puts after a status.
func (s *Spec) written(v *Values) []string {
	if s.Name == FieldStatus && v.Status != "" {
		return []string{v.Status + "."}
	}
	return s.get(v)
}

func (s style) header(tag, area string) string { return trimEnd("["+tag+"] AREA: "+area) + s.eol }

// fields aligns a value's further lines under its first. That is deeper than
// any field, so no value can pass for a header, a field, a bar or a conflict marker.
func (s style) fields(name string, values []string) string {
	var b strings.Builder
	for _, value := range values {
		lead := s.indent + name + ": "
		for line := range strings.SplitSeq(value, "\n") {
			b.WriteString(trimEnd(lead+line) + s.eol)
			lead = s.indent + strings.Repeat(" ", len(name)+2)
		}
	}
	return b.String()
}

// parts is an entry taken apart, to be put together again with some of it changed.
type parts struct {
	style
	header string // with any lines before the first field
	fields []part
}

type part struct {
	name, value string
	text        string // with any blank lines after it
}

func (e *Entry) parts() parts {
	src, fields := e.Text(), e.Fields()
	if !strings.HasSuffix(src, e.File.lineEnd()) {
		src += e.File.EOL
	}
	p := parts{style: style{plainIndent, e.File.EOL}, header: src}
	for i, f := range fields {
		end := len(src)
		if i+1 < len(fields) {
			end = fields[i+1].Start
		}
		p.fields = append(p.fields, part{f.Name, f.Value, src[f.Start:end]})
	}
	if len(fields) > 0 {
		_, n := indentOf(p.fields[0].text, len(src))
		p.header, p.indent = src[:fields[0].Start], p.fields[0].text[:n]
	}
	return p
}

func (p *parts) String() string {
	var b strings.Builder
	b.WriteString(p.header)
	for _, f := range p.fields {
		b.WriteString(f.text)
	}
	return b.String()
}

// values lists what stands under a name.
func (p *parts) values(name string) []string {
	var values []string
	for _, f := range p.fields {
		if f.name == name {
			values = append(values, f.value)
		}
	}
	return values
}

// put makes a name hold these values. Those that stand already keep their lines.
func (p *parts) put(name string, values []string) {
	standing := map[string]part{}
	for _, f := range slices.Backward(p.fields) {
		if f.name == name {
			standing[f.value] = f
		}
	}
	var fresh []part
	for _, value := range values {
		if f, ok := standing[value]; ok {
			fresh = append(fresh, f)
		} else {
			fresh = append(fresh, part{name, value, p.style.fields(name, []string{value})})
		}
	}
	p.replace(name, fresh)
}

// replace puts fresh where the name stood, or else in errlog's order.
func (p *parts) replace(name string, fresh []part) {
	named := func(f part) bool { return f.name == name }
	at := slices.IndexFunc(p.fields, named)
	if at < 0 && rank(name) >= 0 {
		at = slices.IndexFunc(p.fields, func(f part) bool { return rank(f.name) > rank(name) })
	}
	if at < 0 {
		at = len(p.fields)
	}
	p.fields = slices.Insert(slices.DeleteFunc(p.fields, named), at, fresh...)
}

// tag is the header's tag as it was typed.
func (e *Entry) tag() string {
	tag, _, _ := strings.Cut(e.Text()[1:], "]")
	return strings.TrimSpace(tag)
}

// afterHeader is what stands between the AREA and the first field.
func (e *Entry) afterHeader(p *parts) string {
	first, rest, _ := strings.Cut(p.header, e.File.lineEnd())
	if _, area, _ := cutHeader(first); area == "" && e.Area != "" {
		_, rest, _ = strings.Cut(rest, e.File.lineEnd())
	}
	return rest
}

// With returns the entry's lines saying what want says. Fields that do not
// change keep their bytes, and a STATUS keeps what follows its first word.
func (e *Entry) With(want *Values) string {
	p := e.parts()
	if want.Date != e.Date {
		p.header = p.style.header(want.Date, want.Area) + e.afterHeader(&p)
	} else if want.Area != e.Area {
		p.header = p.style.header(e.tag(), want.Area) + e.afterHeader(&p)
	}
	for _, spec := range bodySpecs {
		if spec.equal(&e.Values, want) {
			continue
		}
		values, old := spec.written(want), p.values(spec.Name)
		if spec.Name == FieldStatus && e.Status != "" {
			start, end := statusWord(old[0])
			values = []string{old[0][:start] + want.Status + old[0][end:]}
		}
		if spec.List == nil && len(old) > 1 {
			values = append(values, old[1:]...) // repeats are the user's text
		}
		p.put(spec.Name, values)
	}
	return p.String()
}

// Tidy returns the entry's lines in errlog's layout.
func (e *Entry) Tidy() string {
	p, s := e.parts(), style{plainIndent, e.File.EOL}
	tag := e.Date
	if strings.Contains(e.tag(), ":") {
		tag = e.tag() // the time of day would be lost
	}
	var b strings.Builder
	b.WriteString(s.header(tag, e.Area) + e.afterHeader(&p))
	for _, f := range p.fields {
		if start, end := statusWord(f.value); f.name == FieldStatus {
			f.value = f.value[:start] + strings.ToUpper(f.value[start:end]) + f.value[end:]
		}
		b.WriteString(s.fields(f.name, []string{f.value}))
	}
	return b.String()
}
