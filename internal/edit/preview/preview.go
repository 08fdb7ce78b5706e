// Package preview shows a change to a file as a unified diff.
package preview

import (
	"github.com/aymanbagabas/go-udiff"

	"github.com/errlog-dev/errlog/internal/edit/splice"
)

// Diff returns the unified diff of a file, or nothing if it is unchanged.
func Diff(path, before, after string) string {
	return Edits(path, before, splice.Between(before, after))
}

// Edits is Diff for edits of whole lines that are known already.
func Edits(path, src string, edits []splice.Edit) string {
	converted := make([]udiff.Edit, len(edits))
	for i, e := range edits {
		converted[i] = udiff.Edit{Start: e.Start, End: e.End, New: e.Text}
	}
	// It fails only for edits that overlap, which splice.Apply cannot take either.
	diff, _ := udiff.ToUnified("a/"+path, "b/"+path, src, converted, udiff.DefaultContextLines)
	return diff
}
