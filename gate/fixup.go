package gate

import (
	"slices"
	"strings"
)

// fixupTarget is the commit that a fixup!, squash! or amend! will be squashed into.
type fixupTarget struct {
	Stored
	// loose is true if the fixup gives only the first word of its subject, or less. Git would
	// take that, but it fits so many commits that it decides only whether the
	// fixup needs a marker, and gives no right to give anything up.
	loose bool
}

// followFixup gives a fixup the message that it will end up under, if a rebase can still reach its target.
func (j *judge) followFixup() {
	name := j.Message.Amends()
	if name == "" {
		return
	}
	j.target = findTarget(j.Earlier, name)
	if j.target == nil {
		j.target = findTarget(j.Repo.Unmerged(), name)
	}
	if j.target != nil && !j.target.loose {
		j.Message = j.squashed()
	}
}

// squashed is the message of a fixup's target, once the fixup is in it.
func (j *judge) squashed() Message {
	m := j.written.SquashedInto(ParseMessage(j.target.Message))
	m.Body += "\n" + j.written.Body // its own trailers count for as long as it stands alone
	return m
}

// amends reports whether the commit will be squashed into a linked one.
func (j *judge) amends(l *Link) bool {
	return j.target != nil && !j.target.loose && j.target.ID == l.Commit
}

// findTarget looks as git rebase --autosquash does: for the subject, then the id, then the subject's start.
func findTarget(commits []Stored, name string) *fixupTarget {
	subjectOf := func(c Stored) string {
		subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
		return strings.TrimSpace(subject)
	}
	for n, fits := range []func(Stored) bool{
		func(c Stored) bool { return subjectOf(c) == name },
		func(c Stored) bool { return len(name) >= 4 && strings.HasPrefix(c.ID, name) },
		func(c Stored) bool { return strings.HasPrefix(subjectOf(c), name) },
	} {
		if i := slices.IndexFunc(commits, fits); i >= 0 {
			return &fixupTarget{commits[i], n == 2 && len(strings.Fields(name)) < 2}
		}
	}
	return nil
}
