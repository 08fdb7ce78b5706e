// Package config reads the team's settings in .errlog.toml, and the user's own.
package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	// File is the team's settings file, at the root of the repository.
	File = ".errlog.toml"
	// MaxSize is the limit on a settings file.
	MaxSize = 1 << 20
)

// Config is the team's settings. The doc tags make the settings reference.
type Config struct {
	Log   Log   `toml:"log"`
	Gate  Gate  `toml:"gate"`
	Start Start `toml:"start"`
}

// Log names the files and the statuses.
type Log struct {
	File     string   `toml:"file" doc:"The error log. Its folder of single entries has the same name, ending in .d."`
	Rules    string   `toml:"rules" doc:"The file that holds the lessons."`
	Notes    string   `toml:"notes" doc:"The file that holds the session notes."`
	Statuses []string `toml:"statuses" doc:"The words that STATUS may start with. FIXED and OPEN must be among them."`
	Split    bool     `toml:"split" doc:"Write each new entry to a file of its own."`
}

// Gate is the policy of the commit gate.
type Gate struct {
	Scope         string   `toml:"scope" enum:"fixes,all-code,fix-subjects" doc:"Which code commits need a marker."`
	Types         []string `toml:"types" doc:"Conventional Commits types that declare a commit to be no fix."`
	Docs          []string `toml:"docs" doc:"Files that are not code, as .gitignore patterns. Case is ignored."`
	ExemptAuthors []string `toml:"exempt_authors" doc:"Names or addresses of authors who need no marker."`
	RequireOpen   bool     `toml:"require_open" doc:"Refuse a fix that names an entry which was FIXED already."`
	Undo          string   `toml:"undo" enum:"block,warn,off" doc:"What to do with a change that undoes a logged fix."`
}

// Start shapes what an agent is told when it starts.
type Start struct {
	Budget int `toml:"budget" doc:"The most characters that errlog start prints; at least 500."`
}

// MinBudget leaves room for the health lines and for saying what was left out.
const MinBudget = 500

// Default is the settings of a repository with no file.
func Default() Config {
	return Config{
		Log: Log{
			File: "errors.txt", Rules: "rules.txt", Notes: "notes.txt",
			Statuses: []string{"FIXED", "PARTIAL", "OPEN", "MITIGATED", "WORKAROUND"},
		},
		Gate: Gate{
			Scope: "fixes",
			Types: []string{"feat", "refactor", "perf", "test", "docs", "style", "build", "ci", "chore", "release"},
			Docs: []string{
				"*.md", "*.markdown", "*.rst", "*.adoc", "*.asciidoc",
				"licen[cs]e", "licen[cs]e.txt", "licen[cs]e-mit", "licen[cs]e-apache", "unlicense",
				"copying", "copying.txt", "copying.lesser", "notice", "notice.txt", ".gitignore", ".gitattributes",
			},
			ExemptAuthors: []string{"dependabot[bot]", "renovate[bot]", "Renovate Bot"},
			Undo:          "block",
		},
		Start: Start{Budget: 6000},
	}
}

// Dir is the folder of single entries: errors.d beside errors.txt.
func (l Log) Dir() string { return strings.TrimSuffix(l.File, path.Ext(l.File)) + ".d" }

// Holds reports whether a path from the root is one of the log's files.
func (l Log) Holds(name string) bool {
	if name == l.File {
		return true
	}
	base, ok := strings.CutPrefix(name, l.Dir()+"/")
	return ok && !strings.Contains(base, "/") && safefile.Listed(base, ".txt")
}

// Parse reads the contents of .errlog.toml over the defaults.
func Parse(data []byte) (Config, error) {
	c := Default()
	if len(data) == 0 {
		return c, nil
	}
	if err := DecodeTOML(File, data, &c); err != nil {
		return c, err
	}
	if key, err := c.settle(); err != nil {
		return c, fmt.Errorf("%s:%d: %s %w", File, lineOf(data, key), key, err)
	}
	return c, nil
}

// settle puts the values in their plain form, and names the first bad key.
func (c *Config) settle() (string, error) {
	for _, f := range []struct {
		key  string
		name *string
	}{{"log.file", &c.Log.File}, {"log.rules", &c.Log.Rules}, {"log.notes", &c.Log.Notes}} {
		*f.name = path.Clean(strings.ReplaceAll(*f.name, `\`, "/"))
		if *f.name == "." || *f.name != text.Line(*f.name) || !safefile.Inside(filepath.FromSlash(*f.name)) {
			return f.key, errors.New("must name a file inside the repository")
		}
	}
	for i, s := range c.Log.Statuses {
		if len(strings.Fields(s)) != 1 {
			return "log.statuses", fmt.Errorf("must be single words, not %q", s)
		}
		c.Log.Statuses[i] = strings.ToUpper(strings.TrimSpace(s))
	}
	for _, s := range Settings(c) {
		if choices := s.Choices(); choices != nil && !slices.Contains(choices, s.Value.String()) {
			return s.Key, fmt.Errorf("is %q; it must be one of %s", s.Value, strings.Join(choices, ", "))
		}
	}
	switch {
	case !slices.Contains(c.Log.Statuses, "FIXED") || !slices.Contains(c.Log.Statuses, "OPEN"):
		return "log.statuses", errors.New("must include FIXED and OPEN")
	case c.Start.Budget < MinBudget:
		return "start.budget", fmt.Errorf("must be at least %d", MinBudget)
	}
	return "", nil
}

// lineOf finds where a key is set, for a message about its value.
func lineOf(data []byte, key string) int {
	src, _ := text.Decode(data)
	for i, line := range strings.Split(src, "\n") {
		name, _, ok := strings.Cut(line, "=")
		if name = strings.TrimSpace(name); ok && strings.HasSuffix("."+key, "."+name) {
			return i + 1
		}
	}
	return 1
}
