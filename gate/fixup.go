package gate

import "strings"

// followFixup gives a committed fixup!, squash! or amend! the message that it will end up
// under, if a rebase can still reach its target.
func (j *judge) followFixup() {
	name := j.Message.Amends()
	if name == "" || j.Stage != Committed {
		return
	}
	target, ok := findTarget(j.Earlier, name)
	if !ok {
		target, ok = findTarget(j.Repo.Unmerged(), name)
	}
	if ok {
		j.Message = j.Message.SquashedInto(ParseMessage(target.Message))
	}
}

// amends reports whether the commit is a fixup! that will be squashed into a linked one.
func (j *judge) amends(l *Link) bool {
	name := j.Message.Amends()
	_, ok := findTarget([]Stored{{l.Commit, l.Subject}}, name)
	return name != "" && ok
}

// findTarget looks as git rebase --autosquash does: for the subject, then the id, then the subject's start.
func findTarget(commits []Stored, name string) (Stored, bool) {
	for _, fits := range []func(id, subject string) bool{
		func(_, subject string) bool { return subject == name },
		func(id, _ string) bool { return len(name) >= 4 && strings.HasPrefix(id, name) },
		func(_, subject string) bool { return strings.HasPrefix(subject, name) },
	} {
		for _, c := range commits {
			subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
			if fits(c.ID, strings.TrimSpace(subject)) {
				return c, true
			}
		}
	}
	return Stored{}, false
}
