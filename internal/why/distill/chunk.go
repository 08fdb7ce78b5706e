// Package distill turns a transcript into questions for a model, and the
// model's answers into decisions that are safe to commit. It calls no model
// and touches no file.
package distill

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/why/transcript"
)

const (
	// contextTurns is how many earlier requests a chunk repeats. Without them,
	// work that was asked for a chunk ago would look like the agent's own idea.
	contextTurns = 4
	maxAction    = 300
)

// Place is where a record's work was done.
type Place struct {
	Root   string // the work tree
	Branch string
}

// Turn is a turn as the model sees it.
type Turn struct {
	transcript.Turn
	Offset int64 // of its record
}

// Chunk is a part of one transcript on one branch, with secrets removed.
type Chunk struct {
	Place
	Earlier    []Turn // requests from before this part
	Turns      []Turn
	Start, End int64
}

// Resume returns the offset from which a reader regains this chunk's earlier requests.
func (c Chunk) Resume() int64 {
	if len(c.Earlier) > 0 {
		return min(c.Start, c.Earlier[0].Offset)
	}
	return c.Start
}

// Edits reports whether the agent changed a file in this chunk.
func (c Chunk) Edits() bool {
	return slices.ContainsFunc(c.Turns, func(t Turn) bool { return len(t.Files) > 0 })
}

// Cutter gathers records into chunks.
type Cutter struct {
	Filter Filter
	Size   int // the bytes of turns in one chunk

	open     Chunk
	used     int
	requests []Turn
}

// Add takes the next record. It returns the chunk before it, if the record does not fit there.
func (c *Cutter) Add(r transcript.Record, at Place) (full Chunk, ok bool) {
	turns, size := c.prepare(r, at.Root), 0
	for _, t := range turns {
		size += len(t.Text) + len("[1000] approval: \n")
	}
	if at != c.open.Place || c.used+size > c.Size {
		full, ok = c.Flush()
	}
	if len(c.open.Turns) == 0 {
		c.open = Chunk{Place: at, Start: r.Start, Earlier: slices.Clone(c.requests)}
	}
	c.open.Turns, c.open.End, c.used = append(c.open.Turns, turns...), r.End, c.used+size
	c.remember(turns)
	return full, ok
}

// Recall takes a record that was distilled before, for its requests alone.
func (c *Cutter) Recall(r transcript.Record, root string) {
	if r.Turns = slices.DeleteFunc(r.Turns, func(t transcript.Turn) bool { return !isRequest(t.Role) }); len(r.Turns) > 0 {
		c.remember(c.prepare(r, root))
	}
}

// Flush returns the open chunk, if it holds anything.
func (c *Cutter) Flush() (Chunk, bool) {
	full := c.open
	c.open, c.used = Chunk{}, 0
	return full, len(full.Turns) > 0
}

// Resume returns the offset of the oldest request that the next chunk would repeat, or end.
func (c *Cutter) Resume(end int64) int64 { return Chunk{Earlier: c.requests, Start: end}.Resume() }

func (c *Cutter) remember(turns []Turn) {
	for _, t := range turns {
		if isRequest(t.Role) {
			t.Text = shorten(t.Text, c.Size/(4*contextTurns))
			c.requests = append(c.requests[max(0, len(c.requests)-contextTurns+1):], t)
		}
	}
}

func isRequest(role transcript.Role) bool {
	return role != transcript.Agent && role != transcript.Action
}

// prepare removes secrets before it shortens anything: half a key is no longer known for one.
func (c *Cutter) prepare(r transcript.Record, root string) []Turn {
	turns := make([]Turn, len(r.Turns))
	for i, t := range r.Turns {
		limit := c.Size
		if t.Role == transcript.Action {
			limit = maxAction
		}
		var files []string
		for _, file := range t.Files {
			if !filepath.IsAbs(file) {
				file = filepath.Join(r.Dir, file)
			}
			if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
				files = append(files, filepath.ToSlash(rel))
				t.Text += " " + filepath.ToSlash(rel)
			} else {
				t.Text += " (a file outside the repository)"
			}
		}
		t.Text = strings.ReplaceAll(t.Text, root+string(filepath.Separator), "")
		t.Text, t.Files = shorten(c.Filter.Scrub(t.Text), limit), files
		turns[i] = Turn{Turn: t, Offset: r.Start}
	}
	return turns
}

// shorten keeps both ends of a long text, since a request often follows what was pasted.
func shorten(s string, limit int) string {
	limit = max(limit, maxAction)
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit/2]+" […] "+s[len(s)-limit/2:], "")
}
