package entry

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/text"
)

// Read decodes and parses a file of the log.
func Read(path string, data []byte) (*File, error) { return (*File)(nil).Revise(path, data) }

// Parse reads any text as a log. What is wrong with it is for package lint to say.
func Parse(path, src string) *File {
	f := unparsed(path, src)
	f.parse()
	return f
}

func decode(path string, data []byte) (*File, error) {
	src, err := text.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := unparsed(path, src)
	f.BOM = bytes.HasPrefix(data, []byte(text.BOM))
	return f, nil
}

func unparsed(path, src string) *File {
	f := &File{Path: path, Text: src, EOL: "\n"}
	switch i := strings.IndexByte(src, '\n'); {
	case i > 0 && src[i-1] == '\r':
		f.EOL = "\r\n"
	case i < 0 && strings.Contains(strings.TrimSuffix(src, "\r"), "\r"):
		f.EOL = "\r"
	}
	return f
}

func (f *File) parse() {
	src := f.Text
	// A header ends whatever came before it, so batches of entries can be read in parallel.
	starts := headerStarts(src, f.lineEnd()[0])
	f.Entries = make([]Entry, len(starts))
	parsers := make([]parser, 1+max(0, len(starts)-1)/batchSize)
	parallel.Runs(len(parsers), 1, func(i, _ int) {
		from, to := 0, len(src)
		if i > 0 {
			from = starts[i*batchSize]
		}
		if i+1 < len(parsers) {
			to = starts[(i+1)*batchSize]
		}
		parsers[i] = parser{file: f, room: f.Entries[i*batchSize:]}
		parsers[i].run(from, to)
	})
	lines := 0
	for i := range parsers {
		for n := i * batchSize; n < min((i+1)*batchSize, len(starts)); n++ {
			f.Entries[n].Line += lines
		}
		for _, odd := range parsers[i].oddities {
			f.Oddities = append(f.Oddities, Oddity{odd.Kind, odd.Line + lines})
		}
		f.signs, lines = append(f.signs, parsers[i].signs...), lines+parsers[i].line
	}
	f.findSections()
}

// batchSize is the number of entries that one goroutine reads at a time.
const batchSize = 256

// headerStarts finds where each entry begins.
func headerStarts(src string, sep byte) []int {
	var starts []int
	for at := 0; ; {
		i := strings.IndexByte(src[at:], '[')
		if i < 0 {
			return starts
		}
		at += i
		line := src[at:]
		if end := strings.IndexByte(line, sep); end >= 0 {
			line = line[:end]
		}
		if at == 0 || src[at-1] == sep {
			if _, _, ok := cutHeader(line); ok {
				starts = append(starts, at)
			}
		}
		at += len(line)
	}
}

type parser struct {
	file     *File
	room     []Entry // for the entries to come
	oddities []Oddity
	signs    []sign
	keep     bool // record fields, for Entry.Fields
	fields   []Field

	line     int
	lastText int // the end of the last line that was not blank

	entry  *Entry // the one being read, if any
	indent int    // of its first field; -1 before that
	has    uint   // a bit for each of bodySpecs that it has
	field  openField
	loose  bool // prose has come since the field; it is part of the value only if another field follows
}

type openField struct {
	Field
	known      int // index into bodySpecs, or -1
	valueStart int
	firstEnd   int // of its first line
	column     int // where errlog would align the value's further lines
}

// span is a line that is not blank.
type span struct {
	start, end int    // with the line end
	body       string // without indentation and line end
	bodyStart  int
	indent     int
}

func (p *parser) run(from, to int) {
	src, sep := p.file.Text[:to], p.file.lineEnd()[0]
	var s span
	for s.end = from; s.end < to; {
		s.start, s.end = s.end, to
		if i := strings.IndexByte(src[s.start:], sep); i >= 0 {
			s.end = s.start + i + 1
		}
		p.line++
		var skip int
		s.indent, skip = indentOf(src[s.start:s.end], math.MaxInt)
		s.bodyStart = s.start + skip
		s.body = trimEnd(src[s.bodyStart:s.end])
		if s.body != "" {
			p.take(&s)
			p.lastText = s.end
		}
	}
	p.closeEntry()
}

func (p *parser) take(s *span) {
	if p.entry != nil && p.indent >= 0 && s.indent > p.indent && !p.loose {
		p.field.End = s.end
		return
	}
	if s.indent == 0 && p.takeFlush(s) {
		return
	}
	if isTemplateTitle(s.body) {
		p.sign(templateSign, s)
		return
	}
	if p.entry != nil && p.takeField(s) {
		return
	}
	if near, template := nearHeader(s); near {
		if !template {
			p.odd(NearHeader)
		}
		// The fields below are not this entry's, unless it still lacks some.
		if p.complete() {
			p.closeEntry()
		}
	}
	if p.entry != nil {
		p.takeText(s)
	}
}

// takeFlush handles the lines that have a meaning only at column 0.
func (p *parser) takeFlush(s *span) bool {
	if tag, area, ok := cutHeader(s.body); ok {
		p.closeEntry()
		e := &p.room[0]
		e.File, e.Line, e.Start, e.End, e.Date, e.Area = p.file, p.line, s.start, s.end, plainDate(tag), area
		p.room, p.entry, p.indent, p.has, p.field.Name, p.loose = p.room[1:], e, -1, 0, "", false
		return true
	}
	switch {
	case IsBar(s.body):
		p.sign(barSign, s)
	case p.entry == nil && hasPrefixFold(s.body, archiveTitle):
		p.sign(archiveSign, s)
	case merge3.IsMarker(s.body):
		p.odd(Conflict)
		p.loose = true
	default:
		return false
	}
	return true
}

func (p *parser) sign(kind signKind, s *span) {
	p.closeEntry()
	p.signs = append(p.signs, sign{kind, p.lastText, s.start, s.end})
}

func (p *parser) takeField(s *span) bool {
	name, known, skip := cutField(s.body)
	if name == "" {
		return false
	}
	again := known >= 0 && p.has&(1<<known) != 0 && bodySpecs[known].List == nil
	own := known < 0 || bodySpecs[known].Lenient // it may be the user's
	if p.indent < 0 {
		if own {
			return false
		}
		p.indent = s.indent
	}
	// Out of line with the others, or set apart from a whole entry, it is likelier prose.
	apart := (p.loose || s.start > p.lastText) && p.complete()
	if s.indent > p.indent || (s.indent < p.indent && (own || again || apart)) || (apart && own) {
		return false
	}
	if again && !own {
		p.odd(RepeatedField)
		if apart {
			p.closeEntry()
			return true
		}
	}
	p.field.End = p.lastText
	p.closeField()
	f := &p.field
	f.Name, f.Line, f.Start, f.End = name, p.line, s.start, s.end
	f.known, f.valueStart, f.firstEnd, f.column = known, s.bodyStart+skip, s.end, s.indent+len(name)+2
	p.loose = false
	if again {
		p.field.known = -1
	} else if known >= 0 {
		p.has |= 1 << known
	}
	return true
}

// takeText handles a line in an entry that is no field and no deeper than one.
func (p *parser) takeText(s *span) {
	adjacent := !p.loose && s.start == p.lastText
	switch {
	case p.indent < 0:
		if adjacent && p.entry.Area == "" {
			p.entry.Area, p.entry.End = s.body, s.end
		}
	case adjacent && s.indent == p.indent && (p.indent > 0 || trimEnd(p.file.Text[p.field.valueStart:p.field.End]) == ""):
		p.field.End = s.end
	default:
		p.loose = true
	}
}

// complete reports whether the entry has had every required field.
func (p *parser) complete() bool {
	for i := range bodySpecs {
		if bodySpecs[i].Required && p.has&(1<<i) == 0 {
			return false
		}
	}
	return true
}

func (p *parser) odd(kind OddKind) { p.oddities = append(p.oddities, Oddity{kind, p.line}) }

func (p *parser) closeField() {
	f := &p.field
	if f.Name == "" {
		return
	}
	f.Value = readValue(p.file.Text[f.valueStart:f.firstEnd], p.file.Text[f.firstEnd:f.End], p.file.lineEnd(), f.column)
	p.entry.End = f.End
	if f.known >= 0 {
		bodySpecs[f.known].set(&p.entry.Values, f.Value)
	}
	if p.keep {
		p.fields = append(p.fields, f.Field)
	}
}

func (p *parser) closeEntry() {
	if p.entry != nil {
		p.closeField()
		p.entry = nil
	}
}
