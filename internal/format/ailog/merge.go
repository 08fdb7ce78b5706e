package ailog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/text"
)

// ErrConflict is in Merge's error when the two sides changed one note in different ways.
var ErrConflict = errors.New("changed on both sides")

// Merge joins two branches' logs, note by note: ours, then what theirs adds.
// An edit or a removal on one side holds, since that is how a note with a
// secret is taken out. With ErrConflict the result is still whole, and has
// conflict markers around each note that the error names.
func Merge(base, ours, theirs []byte) ([]byte, error) {
	b, errBase := readSide(base)
	o, errOurs := readSide(ours)
	t, errTheirs := readSide(theirs)
	if err := errors.Join(errBase, errOurs, errTheirs); err != nil {
		return nil, err
	}
	keys := o.keys
	for _, k := range t.keys {
		if _, ok := o.lines[k]; !ok {
			keys = append(keys, k)
		}
	}
	var out []byte
	var conflicts []error
	for _, k := range keys {
		line, clean := mergeLine(b.lines[k], o.lines[k], t.lines[k])
		if !clean {
			conflicts = append(conflicts, fmt.Errorf("%s: note %s was %w", File, k.name, ErrConflict))
			line = strings.TrimSpace(merge3.Conflict(ended(o.lines[k], "\n"), ended(t.lines[k], "\n")))
			line = strings.ReplaceAll(line, "\n", o.eol)
		}
		out = append(out, ended(line, o.eol)...)
	}
	return out, errors.Join(conflicts...)
}

func ended(line, eol string) string {
	if line == "" {
		return ""
	}
	return line + eol
}

// mergeLine takes an empty line for an absent note.
func mergeLine(base, ours, theirs string) (merged string, clean bool) {
	if line, ok := merge3.Value(base, ours, theirs); ok {
		return line, true
	}
	// A vector can be made again, so a change to that alone gives way.
	same := func(a, b string) bool { return slices.Equal(members(a), members(b)) }
	switch {
	case same(ours, theirs), same(base, theirs):
		return ours, true
	case same(base, ours):
		return theirs, true
	}
	return "", false
}

// key tells one side's lines apart: by id, or by text for a line that holds no note.
type key struct {
	name   string
	repeat int
}

type side struct {
	keys  []key
	lines map[key]string
	eol   string
}

func readSide(data []byte) (side, error) {
	content, err := text.Decode(data)
	s := side{lines: map[key]string{}, eol: block.LineEnd(content)}
	repeats := map[string]int{}
	for line := range strings.Lines(content) {
		if line = trim(line); line == "" {
			continue
		}
		name := cmp.Or(idOf(line), line)
		k := key{name, repeats[name]}
		repeats[name]++
		s.keys, s.lines[k] = append(s.keys, k), line
	}
	return s, err
}
