package gate

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// Policy is the team's settings, ready to judge by.
type Policy struct {
	config.Config
	docs, records pathmatch.Matcher
}

// NewPolicy prepares settings for Judge.
func NewPolicy(c config.Config) *Policy {
	docs := make([]string, len(c.Gate.Docs))
	for i, pattern := range c.Gate.Docs {
		docs[i] = strings.ToLower(pattern)
	}
	records := []string{config.File, ".ailog", "ailog.toml", ".grepathy.json", ".ai/why/*.md"}
	return &Policy{c, pathmatch.Ignore(docs), pathmatch.Rooted(records)}
}

// IsCode reports whether a path is neither documentation nor one of errlog's own files.
func (p *Policy) IsCode(path string) bool {
	own := p.Log.Holds(path) || path == p.Log.Rules || path == p.Log.Notes || p.records.Match(path)
	return !own && !p.docs.Match(strings.ToLower(path))
}

func (p *Policy) exempts(author Author) bool {
	return slices.ContainsFunc(p.Gate.ExemptAuthors, func(a string) bool {
		return a != "" && (strings.EqualFold(a, author.Name) || strings.EqualFold(a, author.Email))
	})
}

// Author is who wrote a commit.
type Author struct{ Name, Email string }

func (p *Policy) declares(kind string) bool {
	return slices.ContainsFunc(p.Gate.Types, func(t string) bool { return strings.EqualFold(t, kind) })
}
