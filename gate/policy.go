package gate

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// Policy is the team's settings, ready to judge by.
type Policy struct {
	Settings
	docs, records pathmatch.Matcher
}

// NewPolicy prepares settings for Judge.
func NewPolicy(s Settings) *Policy {
	docs := make([]string, len(s.Gate.Docs))
	for i, pattern := range s.Gate.Docs {
		docs[i] = strings.ToLower(pattern)
	}
	records := []string{SettingsFile, ".ailog", "ailog.toml", ".grepathy.json", ".ai/why/*.md"}
	return &Policy{s, pathmatch.Ignore(docs), pathmatch.Rooted(records)}
}

// IsCode reports whether a path is neither documentation nor one of errlog's own files.
func (p *Policy) IsCode(path string) bool {
	return !p.isRecord(path) && !p.docs.Match(strings.ToLower(path))
}

func (p *Policy) isRecord(path string) bool {
	return p.Log.Holds(path) || path == p.Log.Rules || path == p.Log.Notes || p.records.Match(path)
}

// ChangesCode reports whether any of the changes is to code.
func (p *Policy) ChangesCode(changes []Change) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return p.IsCode(c.Path) || p.IsCode(c.OldPath) })
}

func (p *Policy) exempts(author Author) bool {
	return slices.ContainsFunc(p.Gate.ExemptAuthors, func(a string) bool {
		return a != "" && (strings.EqualFold(a, author.Name) || strings.EqualFold(a, author.Email))
	})
}

func (p *Policy) declares(kind string) bool {
	return slices.ContainsFunc(p.Gate.Types, func(t string) bool { return strings.EqualFold(t, kind) })
}
