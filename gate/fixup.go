package gate

import (
	"slices"
	"strings"
)

// fixupTarget is the commit that a fixup!, squash! or amend! will be squashed into.
type fixupTarget struct {
	Stored
	// loose is true if the fixup gives only the first word of its subject, or less. Git would
	// take that, but it fits so many commits that it gives no right to undo this one's fix.
	loose bool
}

// target finds the commit that this one amends, if a rebase can still reach it. In the
// commit hook that costs git processes, so it is looked for only when a verdict depends on it.
func (j *judge) target() *fixupTarget {
	if j.fixup == "" || j.found != nil {
		return j.found
	}
	j.found = findTarget(j.Earlier, j.fixup)
	if j.found == nil {
		j.found = findTarget(j.Repo.Unmerged(), j.fixup)
	}
	if j.found == nil {
		j.fixup = ""
	}
	return j.found
}

// followFixup gives a committed fixup the message that it will end up under.
func (j *judge) followFixup() {
	j.fixup = j.Message.Amends()
	if j.Stage == Committed && j.target() != nil {
		j.Message = j.Message.SquashedInto(ParseMessage(j.target().Message))
	}
}

// amends reports whether the commit will be squashed into a linked one.
func (j *judge) amends(l *Link) bool {
	target := j.target()
	return target != nil && !target.loose && target.ID == l.Commit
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
