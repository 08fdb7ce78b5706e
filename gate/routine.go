package gate

import (
	"regexp"
	"strings"
	"sync"
)

// routineSubject is what one kind of tool or button writes, which nobody can be asked to reword.
type routineSubject struct {
	what    string
	pattern *regexp.Regexp
}

// routines match the start of a subject in lower case, in which each version is written V. One such as 1.5 may
// be any decimal number, as in "update the rate to 0.19", so it is written D.
var routines = sync.OnceValue(func() []routineSubject {
	starts := func(patterns ...string) *regexp.Regexp {
		return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)
	}
	return []routineSubject{
		{"a release", starts(
			`[VD]$`, `publish$`, `release (version )?[VD]`, `version packages`, `bump:`, `bump(ed)? version`, `releasing:`, `applying package updates`,
			`(release|releasing|publish|version|prepare|prepare for) (\S+ )?[VD]( ?[[(:-]|$)`, `(release|version) [\d-]+$`,
			`prepare (for )?(release|next development)`, `preparing development version`, `(set|setting|update) version to [VD]`,
			`\[maven-release-plugin]`, `\[gradle release plugin]`, `\(cargo-release\)`,
		)},
		{"an update of dependencies", starts(
			`deps[:(]`, `(fix\(deps\): )?(bump|update|upgrade) (\S+ ){0,4}to V( ?[[(]| in /|$)`,
			`(fix\(deps\): )?(bump|upgrade) \S+ from \S+ to \S+( ?[[(]| in |$)`,
			`bump the \S+ group`, `bump \S+( and \S+| [VD]|( \S+)? to D)( in /|$)`, `(fix\(deps\): )?(update|pin) (all (non-major )?)?dependenc(y |ies$)`,
			`lock file maintenance`, `flake.lock: update`, `\[pre-commit.ci`, `\[autofix.ci]`, `\[snyk] (security )?upgrade`,
		)},
		{suggestion, starts(`apply (\d+ )?suggestion`)},
	}
})

const suggestion = "a reviewer's suggestion"

// routine says what a commit is if a release tool, a dependency bot or a review button wrote its subject.
func (m Message) routine() string {
	words := strings.Fields(strings.ToLower(trimPullNumber(m.Subject[:min(len(m.Subject), maxRead)])))
	if len(words) == 2 && words[0] == "update" && isFileName(words[1]) && m.Trailer("Co-authored-by") != "" {
		return suggestion // GitHub names a single suggestion after its file
	}
	for i, word := range words {
		if isVersion(word) {
			words[i] = "V"
		}
		if whole, part, _ := strings.Cut(word, "."); whole != "" && part != "" && strings.Trim(whole+part, digits) == "" {
			words[i] = "D"
		}
	}
	line := strings.Join(words, " ")
	for _, r := range routines() {
		if r.pattern.MatchString(line) {
			return r.what
		}
	}
	return ""
}

func isFileName(word string) bool {
	return strings.ContainsAny(word, "./") || among(word, "makefile dockerfile gemfile jenkinsfile justfile rakefile")
}

// isVersion knows 2.0, v2, ^1.0.1, v2.0.0-rc.1, name@1.0.1 and name-v1.0.1. A bare number may count anything.
func isVersion(word string) bool {
	word = strings.TrimLeft(word[strings.LastIndex(word, "@")+1:], "~^>=<")
	if i := strings.LastIndex(word, "-v"); i >= 0 {
		word = word[i+1:]
	}
	number, marked := strings.CutPrefix(word, "v")
	rest := strings.TrimLeft(number, digits)
	return rest != number && (rest == "" && marked || strings.HasPrefix(rest, "."))
}
