package transcript

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

// Find lists, oldest first, the transcripts of sessions that began in a folder
// for which inside is true. Only folders at or under roots are considered.
// The files in known are listed wherever their sessions began.
func Find(roots, known []string, inside func(dir string) bool) []Source {
	days := claudeRetention()
	var found []Source
	seen := map[string]bool{}
	add := func(path string, trusted bool) {
		source, ok := Stat(path)
		if !ok || seen[source.Key()] || !trusted && !source.visits(inside) {
			return
		}
		seen[source.Key()] = true
		if source.Agent == Claude {
			source.Expires = source.Modified.AddDate(0, 0, days)
		}
		found = append(found, source)
	}
	for _, path := range known {
		add(path, true)
	}
	for _, dir := range append(claudeProjects(roots), filepath.Join(codexHome(), "sessions"), filepath.Join(codexHome(), "archived_sessions")) {
		// A folder that cannot be read holds nothing for us. The walk is in
		// name order, so a plain file comes before its compressed twin.
		_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			add(path, false)
			return nil
		})
	}
	slices.SortStableFunc(found, func(a, b Source) int { return a.Modified.Compare(b.Modified) })
	return found
}

// Stat describes the transcript at a path, without reading it.
func Stat(path string) (Source, bool) {
	id, ok := bareName(path)
	if !ok {
		return Source{}, false
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Source{}, false
	}
	source := Source{Agent: Claude, ID: id, Path: path, Size: info.Size(), Modified: info.ModTime()}
	if rest, ok := strings.CutPrefix(id, "rollout-"); ok {
		source.Agent, source.ID = Codex, rest
		if stamp := len("2006-01-02T15-04-05-"); len(rest) > stamp {
			source.ID, _, _ = strings.Cut(rest[stamp:], "_")
		}
	} else if session, _, ok := strings.Cut(filepath.ToSlash(path), "/subagents/"); ok && strings.HasPrefix(id, "agent-") {
		source.ID, source.Subagent = filepath.Base(session), true
	}
	return source, true
}

// bareName returns a file's name without its endings, and whether they are a transcript's.
func bareName(path string) (string, bool) {
	return strings.CutSuffix(strings.TrimSuffix(filepath.Base(path), ".zst"), ".jsonl")
}

// Key names the transcript, and stays the same when it is archived or compressed.
func (s Source) Key() string {
	name, _ := bareName(s.Path)
	if s.Subagent {
		return s.ID + "-" + name
	}
	return name
}

// Compressed reports whether Size is not the length that offsets count in.
func (s Source) Compressed() bool { return strings.HasSuffix(s.Path, ".zst") }

// visits reports whether the session's first folder is inside. Names of
// Claude's project folders collide, and Codex files by date, so only the
// transcript can tell.
func (s Source) visits(inside func(dir string) bool) bool {
	r, err := Open(s, 0)
	if err != nil {
		return false
	}
	defer r.Close()
	for range 100 {
		line, _, err := r.readLine()
		for _, key := range [...]string{"cwd", "payload.cwd"} {
			if dir := gjson.GetBytes(line, key).Str; dir != "" {
				return inside(dir)
			}
		}
		if err != nil {
			break
		}
	}
	return false
}

func claudeProjects(roots []string) (dirs []string) {
	projects := filepath.Join(claudeHome(), "projects")
	entries, _ := os.ReadDir(projects) // missing where Claude Code is not used
	for _, entry := range entries {
		name := entry.Name()
		if name == os.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME") ||
			slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(name, ClaudeProject(root)) }) {
			dirs = append(dirs, filepath.Join(projects, name))
		}
	}
	return dirs
}

// ClaudeProject returns how the name of Claude Code's folder for dir begins.
// Subfolders of dir and very long paths add to it.
func ClaudeProject(dir string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(norm.NFC.String(dir))) {
		if lower := unit | 0x20; lower >= 'a' && lower <= 'z' || unit >= '0' && unit <= '9' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	return string(name[:min(len(name), 200)])
}

// claudeRetention returns the days after which Claude Code deletes a transcript.
func claudeRetention() int {
	settings, _ := os.ReadFile(filepath.Join(claudeHome(), "settings.json")) // optional
	return cmp.Or(int(gjson.GetBytes(settings, "cleanupPeriodDays").Int()), 30)
}

func claudeHome() string { return agentHome("CLAUDE_CONFIG_DIR", ".claude") }
func codexHome() string  { return agentHome("CODEX_HOME", ".codex") }

func agentHome(variable, name string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		home = os.DevNull // not the current folder, whose files anyone can commit
	}
	return cmp.Or(os.Getenv(variable), filepath.Join(home, name))
}
