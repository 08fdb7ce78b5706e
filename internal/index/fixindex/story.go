package fixindex

// This file tells, from the links in their order, which commits are fixes that still hold.

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
)

// story is the links before a change, oldest first.
type story struct {
	namer
	links []*Link
}

// target finds the link that the revert at i takes back.
func (s *story) target(i int) int {
	id := s.links[i].Reverts
	if id == "" {
		return -1
	}
	return slices.IndexFunc(s.links[:i], func(l *Link) bool { return strings.HasPrefix(l.Commit, id) })
}

// entriesOf finds what a link's markers name in today's log. A revert stands for its target.
func (s *story) entriesOf(i int) []*entry.Entry {
	if t := s.target(i); t >= 0 {
		return s.entriesOf(t)
	}
	var entries []*entry.Entry
	for _, marker := range s.links[i].Markers {
		if named := s.named(s.links[i].Commit, marker); len(named) > 0 {
			entries = append(entries, entry.Current(named))
		}
	}
	return entries
}

// isFix tells a fix from a commit that took one out, which has the same marker.
func (s *story) isFix(i int, e *entry.Entry) bool {
	l := s.links[i]
	message := gate.Message{Subject: l.Subject}
	if t := s.target(i); t >= 0 {
		return !s.isFix(t, e)
	} else if l.Reverts != "" {
		return message.Reapplies() // its target was rebased
	}
	// A second attempt takes the first one out too, but has lines of its own.
	enough := (l.Fix.Size() + 1) / 2
	if message.SaysFix() {
		enough = l.Fix.Size()
	}
	for k, earlier := range slices.Backward(s.links[:i]) {
		takenBack := l.Fix.TakesBack(earlier.Fix) >= enough || (earlier.Squash && earlier.Fix.TakesBack(l.Fix) == max(1, l.Fix.Size()))
		if takenBack && slices.Contains(s.entriesOf(k), e) {
			return !s.isFix(k, e)
		}
	}
	return true
}

// retired reports whether the fix at i was since reverted, or undone on purpose.
func (s *story) retired(i int, e *entry.Entry) bool {
	for k := i + 1; k < len(s.links); k++ {
		later := s.links[k]
		ends := s.target(k) == i || (later.Fix.TakesBack(s.links[i].Fix) > 0 && (later.Reverts != "" || slices.Contains(s.entriesOf(k), e)))
		if ends && !s.reverted(k) {
			return true
		}
	}
	return false
}

// reverted reports whether the link at i has a revert that was not itself reverted.
func (s *story) reverted(i int) bool {
	for k := i + 1; k < len(s.links); k++ {
		if s.target(k) == i && !s.reverted(k) {
			return true
		}
	}
	return false
}
