package lessons

// This file tells, by their wording, the entries that record no mistake, and
// the mistakes that no change to the code can prevent.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/errlog-dev/errlog/entry"
)

var (
	// An AREA with such a label, as in "docs: ...", names a kind of change and not what broke.
	choreLabels = []string{"doc", "docs", "feat", "feature", "chore", "refactor", "style", "todo", "enhancement"}

	choreSubjects = []string{"readme", "faq", "agents md", "code of conduct"}

	// A CAUSE that says so tells of work that was yet to be done.
	choreCauses = []string{
		"never added", "never implemented", "not implemented", "not yet implemented", "not been implemented", "was deferred", "roadmap",
		"feature request", "new feature", "user requested", "not a bug", "intentionally added before", "written before the",
	}

	habitSigns = []string{
		"shell", "zsh", "bash", "powershell", "cwd", "working directory", "wrong directory", "wrong folder", "repo root", "repository root",
		"environment variable", "environment variables", "env var", "env vars", "on path", "not installed", "command not found",
		"venv", "virtualenv", "virtual environment", "sandbox", "unquoted", "quoting", "heredoc", "reserved", "read only variable",
		"already in use", "line endings", "crlf", "toolchain", "the command", "this command", "apply patch", "forgot", "stale build",
	}
)

// spaced gives a text in lower case with a space around each word, so that phrases can be looked for.
func spaced(s string) string {
	return " " + strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return ' '
		}
		return unicode.ToLower(r)
	}, firstOf(s, maxField)) + " "
}

func hasPhrase(spaced string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(spaced, phrase) && strings.Contains(spaced, " "+phrase+" ")
	})
}

// isChore reports whether an entry records a feature or a chore, as logs do whose
// gate wants an entry for every commit. A LESSON or a return shows that it is more.
func isChore(e *entry.Values) bool {
	if e.Lesson != "" || len(e.Seen) > 0 {
		return false
	}
	area, cause := spaced(e.Area), spaced(e.Cause)
	label, _, _ := strings.Cut(area[1:], " ")
	afterLabel := e.Area[min(len(label), len(e.Area)):]
	labelled := slices.Contains(choreLabels, label) && (strings.HasPrefix(afterLabel, " - ") || strings.IndexAny(afterLabel, ":(") == 0)
	wasAbsent := strings.HasPrefix(cause, " no ") && hasPhrase(cause, []string{"existed"})
	return labelled || wasAbsent || hasPhrase(area, choreSubjects) || hasPhrase(cause, choreCauses)
}

// isHabit reports whether an entry is about how the work was done, or where, and not about the code.
func isHabit(e *entry.Values) bool {
	return hasPhrase(spaced(e.Area)+spaced(firstOf(e.Error, symptomLength))+spaced(e.Cause), habitSigns)
}

// chanceOfReturn weighs a lesson by how likely its example's mistake is to be made again.
// Each new session repeats a habit, while the gate keeps a guarded fix in place.
func chanceOfReturn(e *entry.Values, times int) float64 {
	switch {
	case e.Status == entry.Fixed && times == 1 && (len(e.Tests()) > 0 || len(e.Forbid) > 0):
		return 0.5
	case isHabit(e):
		return 3
	}
	return 1
}
