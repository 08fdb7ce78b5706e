// Package pathmatch matches paths from the repository's root against patterns.
// In all of them * stays in one folder, ** crosses folders, and a folder covers
// what is under it.
package pathmatch

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Matcher is a set of patterns. The zero value matches nothing.
type Matcher struct {
	literals []string
	globs    []string
	ignores  []ignore
}

type ignore struct {
	gitignore.Pattern
	byName bool
}

// Ignore reads patterns as .gitignore does, with ! to take paths out again. One
// with no slash matches a file's name at any depth, but not a folder's: LICENSE
// must not cover license/check.go.
func Ignore(patterns []string) Matcher {
	var m Matcher
	for _, p := range patterns {
		m.ignores = append(m.ignores, ignore{gitignore.ParsePattern(p, nil), !strings.Contains(p, "/")})
	}
	return m
}

// Rooted anchors each pattern at the root. A pattern also matches its own
// spelling, as app/[id]/page.tsx must.
func Rooted(patterns []string) Matcher { return build(patterns, false) }

// Files is Rooted, except that a bare wildcard such as *.go matches at any depth.
func Files(patterns []string) Matcher { return build(patterns, true) }

func build(patterns []string, anyDepth bool) Matcher {
	var m Matcher
	for _, raw := range patterns {
		p := Normal(raw)
		if p == "" {
			continue
		}
		m.literals = append(m.literals, p)
		if !IsGlob(p) {
			continue
		}
		// Beside a slash, brackets are far more often a route's name than a class.
		if strings.Contains(p, "/") {
			p = strings.ReplaceAll(p, "[", `\[`)
		}
		if anyDepth && !strings.Contains(raw, "/") {
			p = "**/" + p
		}
		// **.go is a common way to write **/*.go. Braces are letters, as they are to git.
		p = strings.NewReplacer("/**.", "/**/*.", "{", `\{`, "}", `\}`).Replace("/" + p)
		p = strings.TrimSuffix(p[1:], "/**")
		m.globs = append(m.globs, p, p+"/**")
	}
	return m
}

// Normal spells a pattern or a path from the root, with forward slashes.
func Normal(pattern string) string {
	p := strings.ReplaceAll(strings.TrimSpace(pattern), `\`, "/")
	return strings.Trim(strings.TrimPrefix(p, "./"), "/")
}

// IsGlob reports whether a pattern has a wildcard.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

// Match reports whether a file's path matches.
func (m Matcher) Match(path string) bool {
	if m.listsInPieces(path) {
		return true
	}
	for _, l := range m.literals {
		if rest, ok := strings.CutPrefix(path, l); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	if len(m.ignores) == 0 {
		return slices.ContainsFunc(m.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
	}
	parts := strings.Split(path, "/")
	for _, p := range slices.Backward(m.ignores) {
		subject := parts
		if p.byName {
			subject = parts[len(parts)-1:]
		}
		if result := p.Match(subject, false); result != gitignore.NoMatch {
			return result == gitignore.Exclude
		}
	}
	return false
}

// listsInPieces reports whether the patterns name a path that a list in a text file cannot hold
// whole: such a list is cut at commas and line ends, and has no space around its items.
func (m Matcher) listsInPieces(path string) bool {
	const separators = ",\r\n"
	if !strings.ContainsAny(path, separators) && strings.TrimSpace(path) == path {
		return false
	}
	pieces := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(separators, r) })
	return len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece string) bool { return !slices.Contains(m.literals, Normal(piece)) })
}
