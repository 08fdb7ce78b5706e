package fixindex

import (
	"strings"

	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

// BlobIDs lists the objects to ask for before NextEdits.
func BlobIDs(changes []git.Change) []string {
	var ids []string
	for _, c := range changes {
		for _, id := range [...]string{c.OldID, c.ID} {
			if !git.IsZero(id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// NextEdits takes the contents of changed files. It leaves out those that are binary or too large.
func NextEdits(objects *git.Objects, changes []git.Change) ([]undo.Edit, error) {
	return nextEdits(objects.Next, changes)
}

func nextEdits(next func(limit int64) (git.Object, error), changes []git.Change) ([]undo.Edit, error) {
	var edits []undo.Edit
	for _, c := range changes {
		var sides [2]string
		if c.Submodule != "" {
			// As git diff shows it.
			sides = [2]string{"Subproject commit " + c.OldSubmodule, "Subproject commit " + c.Submodule}
		}
		readable := true
		for i, id := range [...]string{c.OldID, c.ID} {
			if git.IsZero(id) {
				continue
			}
			blob, err := next(undo.MaxFile)
			if err != nil {
				return nil, err
			}
			var ok bool
			sides[i], ok = Source(blob.Data)
			readable = readable && ok
		}
		if readable {
			edits = append(edits, undo.Edit{OldPath: c.OldPath, Path: c.Path, Old: sides[0], New: sides[1]})
		}
	}
	return edits, nil
}

// Source gives a file's text, unless it was not read or is binary.
func Source(data []byte) (string, bool) {
	src, err := text.Decode(data)
	return src, data != nil && err == nil && !strings.Contains(src, "\x00")
}
