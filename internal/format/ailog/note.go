// Package ailog reads, extends and merges .ailog, the log of work notes.
//
// The file is JSON Lines in ailog's format. A line is never written again from
// its parsed form, so keys that errlog does not know survive.
package ailog

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

// File is the log's path from the repository's root.
const File = ".ailog"

// Note is one line of the log.
type Note struct {
	ID    string   `json:"id"`
	TS    string   `json:"ts"`
	Agent string   `json:"agent"`
	Tags  []string `json:"tags"` // never nil
	Msg   string   `json:"msg"`

	Line int `json:"-"`

	// Vectors are large and seldom wanted, so they stay as JSON until then.
	vector, model string
}

// Time returns when the note was written, or the zero time if TS does not say.
func (n *Note) Time() time.Time {
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime, time.DateOnly} {
		if t, err := time.Parse(layout, n.TS); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}

// HasTag ignores letter case.
func (n *Note) HasTag(tag string) bool {
	return slices.ContainsFunc(n.Tags, func(t string) bool { return strings.EqualFold(t, tag) })
}

// Problem is a line that was skipped.
type Problem struct {
	Line   int
	Reason string
}

func (p Problem) String() string {
	return fmt.Sprintf("%s:%d: line skipped: %s", File, p.Line, p.Reason)
}

// Parse returns the notes in the order of the file, and the lines that hold none.
// A line that a union merge has repeated counts once.
func Parse(content string) (notes []Note, problems []Problem) {
	byID := map[string]int{}
	number := 0
	for line := range strings.Lines(content) {
		number++
		if line = trim(line); line == "" {
			continue
		}
		note, err := parseLine(line)
		if err != nil {
			problems = append(problems, Problem{number, err.Error()})
			continue
		}
		if first, ok := byID[note.ID]; ok && notes[first].Msg == note.Msg {
			continue
		}
		note.Line = number
		byID[note.ID] = len(notes)
		notes = append(notes, note)
	}
	return notes, problems
}

const maxLine = 4 << 20

// trim also drops a byte order mark, which joining two files leaves mid-file.
func trim(line string) string {
	return strings.TrimSpace(strings.TrimPrefix(line, text.BOM))
}

func parseLine(line string) (Note, error) {
	if len(line) > maxLine {
		return Note{}, safefile.TooLarge("it", maxLine)
	}
	if !strings.HasPrefix(line, "{") || !json.Valid([]byte(line)) {
		if merge3.IsMarker(line) {
			return Note{}, errors.New("a conflict marker; delete it and keep the notes on both sides")
		}
		return Note{}, errors.New("not a whole JSON object")
	}
	note := Note{Tags: []string{}}
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			note.ID = value.String()
		case "ts":
			note.TS = value.String()
		case "agent":
			note.Agent = value.String()
		case "msg":
			note.Msg = value.Str
		case "tags":
			value.ForEach(func(_, tag gjson.Result) bool {
				if name := tag.String(); name != "" {
					note.Tags = append(note.Tags, name)
				}
				return true
			})
		case vectorKey:
			if value.IsArray() {
				note.vector = value.Raw
			}
		case modelKey:
			note.model = value.Str
		}
		return true
	})
	if note.ID == "" || note.Msg == "" {
		return Note{}, errors.New(`it needs an "id" and a "msg"`)
	}
	return note, nil
}

// Since returns the notes in the log's text after that are not in its text
// before. Their Line is not to be relied on.
func Since(before, after string) []Note {
	// Mostly the log has only grown, and what it began with need not be parsed.
	if rest, ok := strings.CutPrefix(after, before); ok && strings.HasSuffix(before, "\n") {
		before, after = "", rest
	}
	old, _ := Parse(before)
	known := make(map[string]bool, len(old))
	for i := range old {
		known[old[i].ID] = true
	}
	notes, _ := Parse(after)
	return slices.DeleteFunc(notes, func(n Note) bool { return known[n.ID] })
}
