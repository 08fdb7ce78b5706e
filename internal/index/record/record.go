// Package record shows errors, work notes, decisions and past fixes as one type, and loads
// them without parsing a file that has not changed.
package record

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

// Kind is where a record comes from.
type Kind string

// The kinds.
const (
	Error    Kind = "error"
	Work     Kind = "work"
	Decision Kind = "decision"
	// Fix is a commit that calls itself a fix, and has no entry. It is derived from git, and has no Path.
	Fix Kind = "fix"
)

// Record is one thing that the repository remembers. Its text is the user's, not yet cleaned for display.
type Record struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id"`
	// Title is an error's AREA, a note's first line or a decision's heading.
	Title string `json:"title"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
	// Date is an error's date or a note's time, as written.
	Date   string `json:"date,omitempty"`
	Status string `json:"status,omitempty"`
	// Body is an error's ERROR, a note's whole message or a decision's text.
	Body string `json:"body"`
	// Files are patterns: an error's FILES for pathmatch.Files, or a decision's Touches for pathmatch.Rooted.
	Files []string `json:"files,omitempty"`

	// Project names another project that the record comes from. Path is then absolute.
	Project string `json:"project,omitempty"`

	// Commits are an error's COMMIT, or the whole id of a past fix.
	Commits []string `json:"commit,omitempty"`
	// Issue is the one that a past fix names, as #12.
	Issue string `json:"issue,omitempty"`

	// Errors only. The Outcome is not cached: SetOutcomes fills it in.
	gate.Outcome
	Cause    string   `json:"cause,omitempty"`
	Fix      string   `json:"fix,omitempty"`
	Lesson   string   `json:"lesson,omitempty"`
	Tried    []string `json:"tried,omitempty"`
	Seen     []string `json:"seen,omitempty"`
	Forbid   []string `json:"forbid,omitempty"`
	Tests    []string `json:"test,omitempty"` // PATH or PATH::NAME
	Output   string   `json:"output,omitempty"`
	Archived bool     `json:"archived,omitempty"`

	// Work notes only.
	Agent string   `json:"agent,omitempty"`
	Tags  []string `json:"tags,omitempty"`

	// Decisions only.
	Rejected   string `json:"rejected,omitempty"`
	Risk       string `json:"risk,omitempty"`
	Attention  string `json:"attention,omitempty"`
	Superseded bool   `json:"superseded,omitempty"`
	Unreviewed bool   `json:"unreviewed,omitempty"`
}

// In the cache a record has three parts, and each of its fields is in one of them.

// head is all that the hook before an edit reads of most records.
// It returns where, in a row that is being written, the part that goes into the key begins.
func (r *Record) head(c *cache.Codec) (keyed int) {
	c.String(&r.Date)
	c.Strings(&r.Commits)
	keyed = len(c.Row)
	c.String(&r.Title)
	c.Strings(&r.Files)
	return keyed
}

// content is the rest of what a record says.
func (r *Record) content(c *cache.Codec) {
	c.Strings(&r.Tags)
	c.Strings(&r.Tried)
	c.Strings(&r.Tests)
	for _, s := range [...]*string{&r.Body, &r.Cause, &r.Fix, &r.Lesson, &r.Output, &r.Rejected, &r.Risk, &r.Attention} {
		c.String(s)
	}
}

// labels is what can change and leave the record's key alone, so that nothing is indexed again.
func (r *Record) labels(c *cache.Codec) {
	for _, s := range [...]*string{&r.ID, &r.Path, &r.Status, &r.Agent, &r.Issue} {
		c.String(s)
	}
	c.Strings(&r.Seen)
	c.Strings(&r.Forbid)
	c.Int(&r.Line)
	for _, flag := range [...]*bool{&r.Archived, &r.Superseded, &r.Unreviewed} {
		c.Bool(flag)
	}
}

// maxTitle is the most characters of a note's first line that serve as its title.
const maxTitle = 160

// FromEntry returns the record of an error. A FIX that is still to come is left empty.
func FromEntry(e *entry.Entry) Record {
	r := Record{
		Kind: Error, ID: e.ID(), Title: e.Area, Path: e.File.Path, Line: e.Line, Date: e.Date, Status: e.Status, Body: e.Error,
		Files: e.Files, Cause: e.Cause, Lesson: e.Lesson, Tried: e.Tried, Seen: e.Seen, Archived: e.Archived,
		Commits: e.CommitIDs(), Forbid: e.Forbid, Output: e.Output,
	}
	for _, t := range e.Tests() {
		r.Tests = append(r.Tests, t.ID())
	}
	if e.HasFix() {
		r.Fix = e.Fix
	}
	return r
}

// In marks a record as another project's.
func (r Record) In(other *project.Project) Record {
	r.Project, r.Path = filepath.Base(other.Root), other.Files.Path(r.Path)
	return r
}

// FromNote returns the record of a work note.
func FromNote(n *ailog.Note) Record {
	first, _, _ := strings.Cut(strings.TrimSpace(n.Msg), "\n")
	return Record{
		Kind: Work, ID: n.ID, Title: text.Clip(strings.TrimSpace(first), maxTitle), Path: ailog.File, Line: n.Line,
		Date: n.TS, Body: n.Msg, Agent: n.Agent, Tags: n.Tags,
	}
}

// FromDecision returns the record of a decision.
func FromDecision(d *whypack.Decision) Record {
	return Record{
		Kind: Decision, ID: d.ID, Title: d.Title, Path: d.Path, Line: d.Line, Status: d.Status, Body: d.Body, Files: d.Touches,
		Rejected: d.Considered, Risk: d.Risk, Attention: d.Attention, Superseded: d.SupersededBy != "", Unreviewed: d.Unreviewed(),
	}
}

// Place is the file and the line, or nothing for a past fix.
func (r *Record) Place() string {
	if r.Path == "" {
		return ""
	}
	return r.Path + ":" + strconv.Itoa(r.Line)
}

// Text returns all that a record says, as its headline and the rest. A note's
// headline is its first sentence.
func (r *Record) Text() (headline, rest string) {
	headline, body := r.Title, r.Body
	if r.Kind == Work {
		headline, body = firstSentence(strings.TrimSpace(body))
	}
	var b strings.Builder
	for _, group := range [...][]string{{body, r.Cause, r.Fix, r.Lesson, r.Rejected, r.Risk, r.Attention, r.Issue}, r.Tried, r.Tags, r.Files} {
		for _, part := range group {
			if part != "" {
				b.WriteString(part)
				b.WriteByte('\n')
			}
		}
	}
	return headline, b.String()
}

// firstSentence cuts at the first line end or full stop, or else at the last space within a title's length.
func firstSentence(s string) (first, rest string) {
	lead := s[:min(len(s), maxTitle)]
	end := len(s)
	if space := strings.LastIndexByte(lead, ' '); len(lead) < len(s) && space > 0 {
		end = space
	}
	for _, stop := range [...]string{"\n", ". ", "。"} {
		if i := strings.Index(lead, stop); i > 0 {
			end = min(end, i)
		}
	}
	return s[:end], s[end:]
}
