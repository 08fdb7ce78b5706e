package gate

import (
	"fmt"
	"slices"
	"strings"
)

// RuleSettingsLoosened is broken by a commit that loosens the settings without saying why.
const RuleSettingsLoosened Rule = "settings"

func (j *judge) settings() *Problem {
	loosened := slices.Concat(givenUp(j, func(from, to Parent) []string {
		if from.Settings == nil || to.Settings == nil {
			return nil
		}
		exists := func(path string) bool { return j.Repo.File(from.ID, path) != "" }
		return loosenings(from.Settings, to.Settings, exists)
	})...)
	if len(loosened) == 0 {
		return nil
	}
	slices.Sort(loosened)
	loosened = slices.Compact(loosened)
	reason := j.Message.Reason(loosensGate)
	what := brief(strings.Join(loosened, "; "))
	if reason == "" && j.Message.IsRevert() {
		j.flag(FlagReverted, "this revert loosens the gate: "+what)
		return nil
	}
	if reason == "" {
		return &Problem{
			Rule: RuleSettingsLoosened, File: SettingsFile,
			Message: "this commit loosens the gate:\n  " + strings.Join(loosened[:min(len(loosened), 10)], "\n  "),
			Hints:   []string{"put " + SettingsFile + ` back, or say why in a "Loosens-Gate: <reason>" trailer, which reviewers are shown`},
		}
	}
	j.flag(FlagLoosened, fmt.Sprintf("loosens the gate (%s): %s", what, brief(reason)))
	return j.exempt(loosensGate + ": " + reason)
}

// StricterThan reports whether the settings may refuse a commit that the others pass.
func (s *Settings) StricterThan(other *Settings) bool {
	return len(loosenings(s, other, func(string) bool { return true })) > 0
}

// loosenings lists the ways in which the new settings let through what the old ones refuse.
func loosenings(old, now *Settings, exists func(path string) bool) []string {
	if old == now {
		return nil
	}
	was, is := &old.Gate, &now.Gate
	return slices.Concat(
		lowered("gate.scope", was.Scope, is.Scope, "fix-subjects", "fixes", "all-code"),
		lowered("gate.undo", was.Undo, is.Undo, "off", "warn", "block"),
		lowered("gate.history", was.History, is.History, "off", "warn", "block"),
		lowered("gate.require_open", was.RequireOpen, is.RequireOpen, false, true),
		lowered("gate.require_test", was.RequireTest, is.RequireTest, false, true),
		gained("gate.types", was.Types, is.Types),
		gained("gate.exempt_authors", was.ExemptAuthors, is.ExemptAuthors),
		widenedDocs(old, now),
		coversCode("log.rules", old, old.Log.Rules, now.Log.Rules, exists),
		coversCode("log.notes", old, old.Log.Notes, now.Log.Notes, exists),
	)
}

// lowered is for a setting whose values are given from the loosest to the strictest.
func lowered[T comparable](key string, was, is T, values ...T) []string {
	if slices.Index(values, is) >= slices.Index(values, was) {
		return nil
	}
	return []string{fmt.Sprintf("%s goes from %v to %v", key, was, is)}
}

// gained is for a list of what is exempt.
func gained(key string, was, is []string) []string {
	var found []string
	for _, value := range is {
		if !slices.ContainsFunc(was, func(old string) bool { return strings.EqualFold(old, value) }) {
			found = append(found, fmt.Sprintf("%s gains %q", key, brief(value)))
		}
	}
	return found
}

// widenedDocs compares two lists of ignore patterns, in which one that starts with ! makes files code again.
func widenedDocs(old, now *Settings) []string {
	if slices.Equal(old.Gate.Docs, now.Gate.Docs) {
		return nil
	}
	before, after := NewPolicy(*old), NewPolicy(*now)
	var found []string
	for _, pattern := range now.Gate.Docs {
		// A pattern that the old list matches, read as a path, adds nothing to it.
		if !strings.HasPrefix(pattern, "!") && before.IsCode(strings.Trim(pattern, "/")) {
			found = append(found, gained("gate.docs", old.Gate.Docs, []string{pattern})...)
		}
	}
	for _, pattern := range old.Gate.Docs {
		path, negated := strings.CutPrefix(pattern, "!")
		path = strings.Trim(path, "/")
		overruled := before.IsCode(path) && !after.IsCode(path)
		if negated && (overruled || (!slices.Contains(now.Gate.Docs, pattern) && !after.IsCode(path))) {
			found = append(found, fmt.Sprintf("gate.docs no longer heeds %q", brief(pattern)))
		}
	}
	return found
}

// coversCode is for the name of one of errlog's own files, which are never code.
func coversCode(key string, old *Settings, was, is string, exists func(path string) bool) []string {
	if was == is || !NewPolicy(*old).IsCode(is) || !exists(is) {
		return nil
	}
	return []string{fmt.Sprintf("%s names %q, which was code", key, brief(is))}
}
