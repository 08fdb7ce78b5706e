// Package splice describes a change to a text as replacements of byte ranges,
// so that every other byte stays as it was.
package splice

import "github.com/aymanbagabas/go-udiff"

// Edit replaces the bytes from Start up to End with New.
type Edit = udiff.Edit

// Apply returns the edited src. The edits may be in any order, and must not overlap.
func Apply(src string, edits []Edit) string { return must(udiff.Apply(src, edits)) }

// Show returns edits to a file as a unified diff, or nothing if there are none.
func Show(path, src string, edits []Edit) string {
	return must(udiff.ToUnified("a/"+path, "b/"+path, src, edits, udiff.DefaultContextLines))
}

// Unified is Show for two versions of a file.
func Unified(path, before, after string) string { return Show(path, before, Between(before, after)) }

// must stops at edits that overlap, which only a bug can make, before a damaged file is written.
func must(text string, err error) string {
	if err != nil {
		panic(err)
	}
	return text
}
