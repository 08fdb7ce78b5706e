// Package entry is the error log's grammar. It parses a log in one pass, edits
// it without touching any other byte, and merges two versions of it.
package entry

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/errlog-dev/errlog/internal/text"
)

// The two statuses that errlog itself sets.
const (
	Fixed = "FIXED"
	Open  = "OPEN"
)

const (
	// Always is the tag of an entry with no date.
	Always = "always"
	// Pending is the FIX of an error that has none yet.
	Pending = "(pending)"

	// MaxLog is the limit on the sum of a log's files.
	MaxLog = 128 << 20
	// MaxValue is the limit on a value.
	MaxValue = 64 << 10

	idLength = 8
)

// Entry is one logged error, and where it stands.
type Entry struct {
	Values
	// Archived is true of a FIXED entry in the archive section. agent-error-log
	// adds new entries there too, and those still need attention.
	Archived bool

	File       *File
	Line       int // of the header, from 1
	Start, End int // bytes of File.Text, from the header through the last field's line end
}

// ID is a short hash of the date and the AREA.
func (v *Values) ID() string {
	sum := sha256.Sum256([]byte(v.Date + " " + norm.NFC.String(strings.Join(strings.Fields(v.Area), " "))))
	return hex.EncodeToString(sum[:idLength/2])
}

// Day is the entry's date, if it has one.
func (v *Values) Day() (time.Time, bool) {
	day, err := time.Parse(time.DateOnly, v.Date)
	return day, err == nil
}

// HasFix reports whether FIX says more than that it is still to come.
func (v *Values) HasFix() bool { return v.Fix != "" && !isPending(v.Fix) }

func isPending(fix string) bool {
	return strings.EqualFold(fix, "pending") || hasPrefixFold(fix, "(pending") || hasPrefixFold(fix, "<what fixed")
}

// Text is the entry's own lines.
func (e *Entry) Text() string { return e.File.Text[e.Start:e.End] }

// Field is a field as it stands in an entry.
type Field struct {
	Name       string // in upper case
	Value      string
	Line       int
	Start, End int // bytes of the entry's Text
}

// Fields lists the entry's fields in order, unknown and repeated ones too.
func (e *Entry) Fields() []Field {
	p := parser{file: &File{Text: e.Text(), EOL: e.File.EOL}, room: make([]Entry, 1), keep: true, line: e.Line - 1}
	p.run(0, e.End-e.Start)
	return p.fields
}

// File is one parsed file of the log.
type File struct {
	Path     string
	Text     string // all of it, less a byte order mark
	BOM      bool   // it began with UTF-8's mark, which a write keeps
	EOL      string
	Entries  []Entry
	Oddities []Oddity

	signs        []sign
	borrowed     int // bytes of other texts that Revise cut values from
	hasBar       bool
	insertAt     int // the banner that new entries go above
	archiveBar   int // the one above its title
	archiveStart int // zero when there is no archive section
	archiveEnd   int

	indexed sync.Once
	areas   []byte // for Find
}

// Oddity is a line that the parser could not take at face value.
type Oddity struct {
	Kind OddKind
	Line int
}

// OddKind says what is odd about a line.
type OddKind int

// The kinds of Oddity.
const (
	Conflict      OddKind = iota // a merge conflict marker
	NearHeader                   // it looks meant as a header, and is not one
	RepeatedField                // a field that an entry can have once; the first counts
)

// IsLog reports whether the file is blank, or has a header or a bar and is not binary.
func (f *File) IsLog() bool {
	return (len(f.Entries) > 0 || f.hasBar || strings.TrimSpace(f.Text) == "") && strings.IndexByte(f.Text, 0) < 0
}

// Lines counts the line ends in a piece of the file's text.
func (f *File) Lines(piece string) int { return strings.Count(piece, f.lineEnd()) }

// lineEnd is the byte that ends a line.
func (f *File) lineEnd() string { return f.EOL[len(f.EOL)-1:] }

// Log is the main file, if there is one, then the files in the log's folder.
type Log []*File

// All yields every entry, archived ones too.
func (l Log) All() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, f := range l {
			for i := range f.Entries {
				if !yield(&f.Entries[i]) {
					return
				}
			}
		}
	}
}

// Len is the number of entries.
func (l Log) Len() int {
	n := 0
	for _, f := range l {
		n += len(f.Entries)
	}
	return n
}

// File returns the file with this path, or an empty one.
func (l Log) File(path string) *File {
	for _, f := range l {
		if f.Path == path {
			return f
		}
	}
	return Parse(path, "")
}

// Label is the id and the AREA on one short line, for messages.
func (v *Values) Label() string { return v.ID() + "  " + text.Clip(text.Line(v.Area), 120) }
