// Package whypack reads why-packs, the Markdown files under .ai/why that hold
// a branch's decisions. A parsed pack keeps its whole text, and each part knows
// where in that text it stands, so that an edit can leave the rest alone.
package whypack

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// Dir is the folder of the packs, relative to the repository's root.
const Dir = ".ai/why"

// The statuses say who chose a decision.
const (
	Directed       = "directed"
	Discussed      = "discussed"
	AgentInitiated = "agent-initiated"
)

// KnownStatus reports whether status is one of the three.
func KnownStatus(status string) bool {
	return status == Directed || status == Discussed || status == AgentInitiated
}

// Span is a range of bytes in a pack's text.
type Span struct{ Start, End int }

// Pack is one parsed file.
type Pack struct {
	Path      string // relative to the root, with slashes
	Text      string
	Intent    string
	Decisions []Decision
	Marks     []Mark

	// IntentSpan and DecisionsSpan cover their sections from the heading to
	// the last line that is not blank. A missing section has the zero Span.
	IntentSpan, DecisionsSpan Span
	// Conflict is the line of the first conflict marker, and OpenFence that of
	// the first code fence that nothing closes. Both are 0 when there is none.
	Conflict, OpenFence int
}

// Decision is one "###" section of a pack.
type Decision struct {
	ID         string   `json:"id"` // derived from the pack's name and the title
	Title      string   `json:"title"`
	Status     string   `json:"status"` // in lower case; empty when the line is missing
	Note       string   `json:"note,omitempty"`
	Touches    []string `json:"touches"`
	Body       string   `json:"body"`
	Considered string   `json:"considered,omitempty"`
	Risk       string   `json:"risk,omitempty"`
	Attention  string   `json:"attention,omitempty"`
	Supersedes string   `json:"supersedes,omitempty"` // the title of the decision that this one reverses
	Reviewed   string   `json:"reviewed,omitempty"`

	// SupersededBy is the title of the decision that reverses this one. Link
	// derives it; the pack does not store it.
	SupersededBy string `json:"superseded_by,omitempty"`

	Path string `json:"path"`
	Line int    `json:"line"`
	Span Span   `json:"-"` // from the heading to the end of the last line that is not blank
}

// Unreviewed reports whether an agent made this decision alone, it still
// stands, and nobody has approved it.
func (d Decision) Unreviewed() bool {
	return d.Status == AgentInitiated && d.Reviewed == "" && d.SupersededBy == ""
}

// Source returns a decision's text as it stands in the pack.
func (p *Pack) Source(d Decision) string { return p.Text[d.Span.Start:d.Span.End] }

// Name returns the pack's file name without its ending.
func (p *Pack) Name() string { return strings.TrimSuffix(path.Base(p.Path), ".md") }

// IsPath reports whether a path, relative to the root, names a pack.
func IsPath(name string) bool {
	return safefile.Listed(path.Base(name), ".md") && path.Dir(name) == Dir
}

// PathFor returns the path of a branch's pack. A name with no ASCII letter or
// digit has an empty slug, and gets a hash in its place.
func PathFor(branch string) string {
	slug := strings.Join(strings.FieldsFunc(strings.ToLower(branch), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	if slug == "" {
		slug = "branch-" + Hash(branch)
	}
	return Dir + "/" + slug + ".md"
}

// Hash returns eight hex digits that stand for s.
func Hash(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:4])
}

// Link sets SupersededBy on each decision that another one reverses. A title
// means the nearest one above in the same pack, or else those in other packs.
func Link(packs []*Pack) {
	elsewhere := map[string]*Decision{}
	for _, p := range packs {
		for i := range p.Decisions {
			if d := &p.Decisions[i]; d.Supersedes != "" && !linkAbove(p.Decisions[:i], d) {
				elsewhere[strings.ToLower(d.Supersedes)] = d
			}
		}
	}
	for _, p := range packs {
		for i := range p.Decisions {
			d := &p.Decisions[i]
			// A decision that brings an old title back is not the one reversed.
			if by := elsewhere[strings.ToLower(d.Title)]; by != nil && by.Path != d.Path && !strings.EqualFold(d.Supersedes, by.Title) {
				d.SupersededBy = by.Title
			}
		}
	}
}

func linkAbove(above []Decision, by *Decision) bool {
	for i := len(above) - 1; i >= 0; i-- {
		if strings.EqualFold(above[i].Title, by.Supersedes) {
			above[i].SupersededBy = by.Title
			return true
		}
	}
	return false
}
