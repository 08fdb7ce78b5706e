package clonestate

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

const (
	sessionsDir  = "sessions"
	markFile     = "mark.json"
	progressFile = "progress.json"
)

// Session is the folder of one transcript. Whoever distills it claims the folder.
type Session struct{ safefile.Dir }

// Session returns a transcript's folder, which need not exist.
func (s State) Session(source transcript.Source) Session {
	return Session{safefile.Dir(s.Path(sessionsDir + "/" + source.Key()))}
}

// Mark is what an agent's hook said of a transcript. It has a file of its own,
// so that a hook never waits for a distill.
type Mark struct {
	Path    string    `json:"path"`
	Root    string    `json:"root"`             // the work tree, which may be gone when it is needed
	Started time.Time `json:"started,omitzero"` // of the last detached distill
}

// Mark returns the transcript's mark; it is zero when no hook has set one.
func (s Session) Mark() Mark {
	m, _ := Load[Mark](s.Dir, markFile) // the next hook writes a damaged one anew
	return m
}

// SetMark saves the transcript's mark.
func (s Session) SetMark(m Mark) error { return Save(s.Cache, markFile, m) }

// Marks lists the marks of all transcripts.
func (s State) Marks() (marks []Mark) {
	entries, _ := os.ReadDir(s.Path(sessionsDir)) // missing until there is a session
	for _, entry := range entries {
		if m := (Session{safefile.Dir(s.Path(sessionsDir + "/" + entry.Name()))}).Mark(); m.Path != "" {
			marks = append(marks, m)
		}
	}
	return marks
}

// Range is some of a transcript's bytes.
type Range struct {
	Start  int64 `json:"start"`
	End    int64 `json:"end"`
	Resume int64 `json:"resume"` // where to start reading, to regain the requests before it
}

// Progress says which parts of a transcript are distilled.
type Progress struct {
	Offset   int64    `json:"offset"` // all before it is done, but for the holes
	Resume   int64    `json:"resume"`
	Holes    []Range  `json:"holes,omitempty"`
	Size     int64    `json:"size"`               // of the file when nothing was left to do
	Earlier  int64    `json:"earlier,omitempty"`  // its size before the user's consent
	Replayed int64    `json:"replayed,omitempty"` // all before it is being read a second time
	Branches []string `json:"branches,omitempty"`
}

// Progress returns how far a transcript has been read. Where that cannot be
// trusted it starts over, and reports the record as damaged.
func (s Session) Progress(source transcript.Source) (p Progress, damaged bool) {
	p, err := Load[Progress](s.Dir, progressFile)
	damaged = err != nil && !errors.Is(err, fs.ErrNotExist)
	if damaged || !source.Compressed() && source.Size < p.Offset {
		return Progress{Replayed: source.Size}, damaged
	}
	return p, false
}

// SetProgress saves how far a transcript has been read. Losing it costs only a second reading.
func (s Session) SetProgress(p Progress) error { return Save(s.Cache, progressFile, p) }

// From returns where reading must start, if all before an offset is left alone.
func (p Progress) From(left int64) int64 {
	from := p.Resume
	for _, hole := range p.Holes {
		if hole.End > left {
			from = min(from, hole.Resume)
		}
	}
	return from
}

// Leave makes a hole of what is still to do before an offset.
func (p *Progress) Leave(offset int64) {
	if p.Offset < offset {
		p.Holes = append(p.Holes, Range{p.Offset, offset, p.Resume})
		p.Offset = offset
	}
}

// OnlyEarlier reports whether all the holes lie before the user's consent.
func (p Progress) OnlyEarlier() bool {
	return !slices.ContainsFunc(p.Holes, func(h Range) bool { return h.End > p.Earlier })
}

// Pending reports whether the record at an offset is still to be distilled.
func (p Progress) Pending(offset int64) bool {
	return offset >= p.Offset || slices.ContainsFunc(p.Holes, func(h Range) bool { return h.Start <= offset && offset < h.End })
}

// Done records a range as distilled. Those that failed before it become holes.
func (p *Progress) Done(done Range, failed []Range) {
	var holes []Range
	for _, h := range p.Holes {
		if h.Start < done.Start {
			holes = append(holes, Range{h.Start, min(h.End, done.Start), h.Resume})
		}
		if h.End > done.End {
			holes = append(holes, Range{max(h.Start, done.End), h.End, h.Resume})
		}
	}
	for _, f := range failed {
		if f.End > p.Offset {
			holes = append(holes, Range{max(f.Start, p.Offset), f.End, f.Resume})
		}
	}
	p.Holes = holes
	if done.End >= p.Offset {
		p.Offset, p.Resume = done.End, done.Resume
	}
}
