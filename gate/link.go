package gate

import (
	"strings"

	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/text"
)

// Link is a commit that has a marker or is a revert. It says nothing of which
// entry is meant, or on which branches it is: those are worked out at each use.
type Link struct {
	Commit  string
	Subject string
	Reverts string
	Markers []string
	Files   []string // the code files that it changed
	Fix     undo.Fix
	// Squash is true of a commit that seems to hold more than one fix, or other work too.
	Squash bool
}

// LinkOf reads a commit's message, and gives nil if it links to nothing.
func LinkOf(c Stored) *Link {
	m := ParseMessage(c.Message)
	l := &Link{Commit: c.ID, Subject: text.Clip(text.Line(m.Subject), 200), Reverts: m.Reverts()}
	for _, marker := range m.Markers {
		l.Markers = append(l.Markers, marker.Text)
	}
	if len(l.Markers) == 0 && l.Reverts == "" {
		return nil
	}
	// A squash keeps its commits' markers in the body, under a title of its own.
	l.Squash = len(m.Markers) > 1 || (len(m.Markers) == 1 && !strings.Contains(m.Subject, m.Markers[0].Text))
	return l
}
