package gate

import (
	"path"
	"strings"
)

// SettingsFile is the team's settings file, at the root of the repository.
const SettingsFile = ".errlog.toml"

// Settings are the two tables of the settings file that the gate goes by. The doc tags make the settings reference.
type Settings struct {
	Log  LogSettings  `toml:"log"`
	Gate RuleSettings `toml:"gate"`
}

// LogSettings name the files and the statuses.
type LogSettings struct {
	File     string   `toml:"file" doc:"The error log. Its folder of single entries has the same name, ending in .d."`
	Rules    string   `toml:"rules" doc:"The file that holds the lessons."`
	Notes    string   `toml:"notes" doc:"The file that holds the session notes."`
	Statuses []string `toml:"statuses" doc:"The words that STATUS may start with. FIXED and OPEN must be among them."`
	Split    bool     `toml:"split" doc:"Write each new entry to a file of its own."`
}

// RuleSettings say which commits the rules apply to, and how strictly.
type RuleSettings struct {
	Scope         string   `toml:"scope" enum:"fixes,all-code,fix-subjects" doc:"Which code commits need a marker."`
	Types         []string `toml:"types" doc:"Conventional Commits types that declare a commit to be no fix."`
	Docs          []string `toml:"docs" doc:"Files that are not code, as .gitignore patterns. Case is ignored."`
	ExemptAuthors []string `toml:"exempt_authors" doc:"Names or addresses of authors who need no marker."`
	RequireOpen   bool     `toml:"require_open" doc:"Refuse a fix that names an entry which was FIXED already."`
	RequireTest   bool     `toml:"require_test" doc:"Refuse a fix whose entry has no TEST, unless a No-Test trailer says why."`
	Undo          string   `toml:"undo" enum:"block,warn,off" doc:"What to do with a change that undoes a logged fix."`
	History       string   `toml:"history" enum:"warn,block,off" doc:"The same for a past fix: a commit that calls itself a fix, and has no entry."`
}

// DefaultSettings are those of a repository with no settings file.
func DefaultSettings() Settings {
	return Settings{
		Log: LogSettings{
			File: "errors.txt", Rules: "rules.txt", Notes: "notes.txt",
			Statuses: []string{"FIXED", "PARTIAL", "OPEN", "MITIGATED", "WORKAROUND"},
		},
		Gate: RuleSettings{
			Scope: "fixes",
			Types: []string{"feat", "refactor", "perf", "test", "docs", "style", "build", "ci", "chore", "release"},
			Docs: []string{
				"*.md", "*.markdown", "*.rst", "*.adoc", "*.asciidoc",
				"licen[cs]e", "licen[cs]e.txt", "licen[cs]e-mit", "licen[cs]e-apache", "unlicense",
				"copying", "copying.txt", "copying.lesser", "notice", "notice.txt", ".gitignore", ".gitattributes",
			},
			ExemptAuthors: []string{"dependabot[bot]", "renovate[bot]", "Renovate Bot"},
			Undo:          "block",
			History:       "warn",
		},
	}
}

// Dir is the folder of entry files: errors.d beside errors.txt.
func (l LogSettings) Dir() string { return strings.TrimSuffix(l.File, path.Ext(l.File)) + ".d" }

// Holds reports whether a path from the root is one of the log's files.
func (l LogSettings) Holds(name string) bool {
	if name == l.File {
		return true
	}
	base, ok := strings.CutPrefix(name, l.Dir()+"/")
	return ok && !strings.Contains(base, "/") && strings.HasSuffix(base, ".txt") && !strings.HasPrefix(base, ".")
}
