// Package archive moves old FIXED entries into the archive section of the log's main file.
package archive

import (
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Plan is what archiving would do.
type Plan struct {
	Moved []*entry.Entry
	// Changes starts with the main file. Written in this order, no entry is ever in no file.
	Changes []Change
}

// Change is the edits to one file.
type Change struct {
	File  *entry.File
	Edits []entry.Edit
	// Data is the file afterwards. It is nil for a file in the log's folder that has nothing left in it.
	Data []byte
}

// New plans the move of the FIXED entries dated on or before cutoff.
func New(log entry.Log, mainPath string, cutoff time.Time) (Plan, error) {
	main := log.File(mainPath)
	var plan Plan
	var copies []*entry.Entry
	changes := []Change{{File: main}}
	folded := foldedAlready(log, main)
	last := cutoff.Format(time.DateOnly)
	for e := range log.All() {
		if (e.Archived && e.File == main) || !due(e, last) {
			continue
		}
		plan.Moved = append(plan.Moved, e)
		if !folded[e] {
			copies = append(copies, e)
		}
		if changes[len(changes)-1].File != e.File {
			changes = append(changes, Change{File: e.File})
		}
		c := &changes[len(changes)-1]
		if edit, n := e.Remove(), len(c.Edits); n > 0 && c.Edits[n-1].End == edit.Start {
			c.Edits[n-1].End = edit.End // a run of entries goes in one edit
		} else {
			c.Edits = append(c.Edits, edit)
		}
	}
	if len(plan.Moved) == 0 {
		return plan, nil
	}
	if len(copies) > 0 {
		changes[0].Edits = append(changes[0].Edits, main.Archive(copies))
	}
	// To read the result back takes as long as all the rest, and is seldom needed.
	if len(changes) == 1 && !slices.ContainsFunc(changes[0].Edits, main.MayGarble) {
		changes[0].Data = main.Bytes(changes[0].Edits...)
		plan.Changes = changes
		return plan, nil
	}
	var after entry.Log
	for i := range changes {
		c := &changes[i]
		c.Data = c.File.Bytes(c.Edits...)
		f, err := entry.Read(c.File.Path, c.Data)
		if err != nil {
			return Plan{}, err
		}
		if i > 0 && strings.TrimSpace(f.Text) == "" {
			c.Data = nil
		} else if !f.IsLog() {
			// Only the user's prose is left, and a bar keeps the file a log.
			c.Data = append(c.Data, f.EOL+strings.Repeat("=", 80)+f.EOL...)
		}
		after = append(after, f)
	}
	plan.Changes = changes
	return plan, conserved(changes, folded, after)
}

func due(e *entry.Entry, last string) bool {
	if e.Status != entry.Fixed || e.Date > last {
		return false
	}
	_, dated := e.Day()
	return dated
}

// foldedAlready finds the entries of the log's folder that stand in the archive word for
// word, as they do after a run that was killed between two files.
func foldedAlready(log entry.Log, main *entry.File) map[*entry.Entry]bool {
	folded := map[*entry.Entry]bool{}
	if len(log) < 2 {
		return folded
	}
	archived := map[string][]*entry.Entry{}
	for e := range log.All() {
		if e.File == main && e.Archived { // the main file comes first
			archived[e.Area] = append(archived[e.Area], e)
		}
		for _, a := range archived[e.Area] {
			if e.File != main && a.Equal(&e.Values) && a.Tidy() == strings.ReplaceAll(e.Tidy(), e.File.EOL, main.EOL) {
				folded[e] = true
			}
		}
	}
	return folded
}

// conserved reads the result back. Taking an entry out can bring stray lines up
// against the one above it, and so change what that one says.
func conserved(changes []Change, folded map[*entry.Entry]bool, after entry.Log) error {
	var before []*entry.Entry
	for _, c := range changes {
		for e := range (entry.Log{c.File}).All() {
			if !folded[e] {
				before = append(before, e)
			}
		}
	}
	if !after.Holds(before) {
		return hint.New("archiving would change what an entry says, so nothing was moved",
			"run errlog lint, and mend the stray lines between entries")
	}
	return nil
}
