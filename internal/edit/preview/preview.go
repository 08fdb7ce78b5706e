// Package preview shows a change to a file as a unified diff.
package preview

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/diff"

	"github.com/errlog-dev/errlog/internal/edit/splice"
)

// Diff returns the unified diff of a file, or nothing if it is unchanged.
func Diff(path, before, after string) string {
	return Edits(path, before, splice.Between(before, after))
}

// Edits is Diff for edits of whole lines that are known already.
func Edits(path, src string, edits []splice.Edit) string {
	if len(edits) == 0 {
		return ""
	}
	p := patch{path: path}
	add := func(op diff.Operation, lines string) {
		if lines != "" {
			p.chunks = append(p.chunks, chunk{op, lines})
		}
	}
	at := 0
	for _, e := range edits {
		add(diff.Equal, src[at:e.Start])
		add(diff.Delete, src[e.Start:e.End])
		add(diff.Add, e.Text)
		at = e.End
	}
	add(diff.Equal, src[at:])

	var out strings.Builder
	_ = diff.NewUnifiedEncoder(&out, diff.DefaultContextLines).Encode(p) // a Builder never fails
	_, hunks, _ := strings.Cut(out.String(), "\n@@")
	return "--- a/" + path + "\n+++ b/" + path + "\n@@" + hunks
}

// patch is the one file's change, in the shapes that go-git's encoder asks for.
type patch struct {
	path   string
	chunks []diff.Chunk
}

func (p patch) FilePatches() []diff.FilePatch { return []diff.FilePatch{p} }
func (p patch) Message() string               { return "" }
func (p patch) IsBinary() bool                { return false }
func (p patch) Files() (from, to diff.File)   { return p, p }
func (p patch) Chunks() []diff.Chunk          { return p.chunks }
func (p patch) Hash() plumbing.Hash           { return plumbing.ZeroHash }
func (p patch) Mode() filemode.FileMode       { return filemode.Regular }
func (p patch) Path() string                  { return p.path }

type chunk struct {
	op   diff.Operation
	text string
}

func (c chunk) Content() string      { return c.text }
func (c chunk) Type() diff.Operation { return c.op }
