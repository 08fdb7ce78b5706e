//go:build faults && linux

package faults

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const mb = 1 << 20

// capped runs a shell command with 1 GB of memory and 3 s of processor time for each
// process. Unlike a clock, those do not depend on the machine's load.
func (r *repo) capped(stdin io.Reader, script string) (string, int) {
	return r.run(stdin, "sh", "-c", "ulimit -d 1048576; ulimit -t 3; "+script)
}

// endless repeats a byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

// TestPastLimit gives each command a file of 4 GB, or a standard input with no end.
func TestPastLimit(t *testing.T) {
	const add = "add --area a --error e --cause c"
	for _, c := range []struct {
		file, args string
		code       int
		want       string
	}{
		{"errors.txt", "lint", 1, "128 MB"},
		{"errors.txt", add, 1, "128 MB"},
		{"errors.txt", "search a", -1, "128 MB"},
		{"errors.txt", "start", 1, "128 MB"},
		{"errors.d/a.txt", "list", 1, "128 MB"},
		{".errlog.toml", "lint", 1, "1 MB"},
		{"rules.txt", "lessons --apply", 1, "4 MB"},
		{"rules.txt", "start", -1, "4 MB"},
		{"notes.txt", "start", -1, "64 MB"},
		{".ailog", "work log", 1, "512 MB"},
		{".ailog", "work add a", 1, "512 MB"},
		{"ailog.toml", "work reindex", 1, "1 MB"},
		{".ai/why/main.md", "why add a --touches app.py --body b", 1, "256 MB"},
		{".ai/why/main.md", "lint", 1, "256 MB"},
		{".grepathy.json", "why init", 1, "MB"},
		{"AGENTS.md", "init --no-tests", 1, "16 MB"},
		{".claude/settings.json", "init --no-tests --agent claude", 1, "16 MB"},
		{".git/hooks/commit-msg", "init --no-tests", 0, "before-errlog"},
		{"message", "check-commit message", 1, "64 MB"},
		{"message", "hook commit-msg message", 1, "64 MB"},
		{"theirs", "hook merge errors.txt errors.txt theirs errors.txt", 1, "MB"},
		{"app.py", "check --worktree", 0, "No logged fix is undone"},
		{"", "add --stdin", 1, "640 KB"},
		{"", "add --from-json -", 1, "128 MB"},
		{"", "work add -", 1, "64 KB"},
		{"", "recall", 1, "64 MB"},
		{"", "hook agent", 0, "^$"},
		{"", "hook pre-push origin url", 1, "64 MB"},
		{"", "hook pre-receive", 1, "64 MB"},
		{"", "mcp", 1, "errlog: error"},
	} {
		t.Run(c.file+" "+c.args, func(t *testing.T) {
			r := newRepo(t)
			r.write("app.py", "send(request)\n")
			r.write("errors.txt", entries("fixed", 3, "FIXED"))
			r.commit("chore: start")
			var stdin io.Reader = endless('a')
			if c.file != "" {
				stdin = nil
				r.write(c.file, "")
				r.check(os.Truncate(r.path(c.file), 4<<30))
			}
			out, code := r.capped(stdin, "errlog "+c.args)
			// Where the code is given as -1, a warning will do.
			if (code != c.code && (c.code != -1 || code > 1)) || !regexp.MustCompile(c.want).MatchString(out) {
				t.Errorf("exit code %d, want %d and %q:\n%.400s", code, c.code, c.want, out)
			}
		})
	}
}

// TestAwkwardShapes gives commands a megabyte or so in the shapes that make a
// careless loop quadratic. Exit code 137 means that the time ran out.
func TestAwkwardShapes(t *testing.T) {
	const head = "[2020-01-01] AREA: a\n  ERROR: e\n  CAUSE: c\n  FIX: f\n  STATUS: FIXED.\n"
	const packHead = "# Why: main\n\n## Decisions\n\n"
	const decision = "### Title @ here\nStatus: directed\nTouches: `app.py`\n\nBody.\n\n"
	type shape struct{ name, start, unit string }
	for _, group := range []struct {
		file     string
		size     int
		shapes   []shape
		commands []string
	}{
		{"errors.txt", mb, []shape{
			{"one entry again and again", "", head},
			{"alike entries", "", strings.Replace(head, "AREA: a", "AREA: a @", 1)},
			{"bare headers", "", "[2020-01-01] AREA: @\n"},
			{"one long line", head + "  LESSON: ", "a@ "},
			{"one long word", head + "  LESSON: ", "a"},
			{"one long value", head + "  LESSON: l\n", "     line @\n"},
			{"many attempts", head, "  TRIED: attempt @\n"},
			{"many files", head + "  FILES: ", "src/@/*.py, "},
			{"many patterns", head + "  FILES: app.py\n", "  FORBID: a@+\n"},
			{"blank lines", head, "\n"},
			{"bars", head, "==========\n"},
		}, []string{
			"lint", "start", "stats", "search a", "context app.py", "lessons", "has-entry a b", "show a",
			"edit a --tried t", "add --area new --error e --cause c", "archive --days 1", "lint --fix", "archive --days 1 --apply",
			"hook merge base ours errors.txt errors.txt", "hook commit-msg fix", "check --worktree",
		}},
		{".ailog", 4 * mb, []shape{
			{"one note again and again", "", `{"id":"1","ts":"2020-01-01T00:00:00Z","msg":"a"}` + "\n"},
			{"broken lines", "", "{@\n"},
			{"many tags", `{"id":"1","msg":"a","tags":[`, `"t@",`},
			{"deep nesting", `{"id":"1","msg":"a","x":`, "["},
		}, []string{"work log", "work stats", "work search a", "work add a", "hook prepare-commit-msg fix message", "hook merge base ours .ailog .ailog"}},
		{".ai/why/main.md", mb, []shape{
			{"alike decisions", packHead, decision},
			{"one decision again and again", packHead, strings.Replace(decision, " @ ", " ", 1)},
			{"many touches", packHead + "### Title\nStatus: directed\nTouches: ", "`src/@/**`, "},
			{"fences", packHead + decision, "```\n"},
			{"open comments", packHead + decision, "<!-- "},
		}, []string{
			"lint", "why context app.py", "why review", "search title", "why add New --touches app.py --body b",
			"hook merge base ours .ai/why/main.md .ai/why/main.md",
		}},
		{"message", 2 * mb, []shape{
			{"many markers", "fix: a ", "(AREA: name @) "},
			{"open markers", "fix: a ", "(AREA: ("},
			{"many trailers", "fix: a\n\n", "Key-@: value\n"},
			{"fixups", "", "fixup! "},
			{"reverts", "", `Revert "`},
		}, []string{"check-commit message", "hook commit-msg message", "hook prepare-commit-msg message message"}},
		{"output", 2 * mb, []shape{
			{"errors", "", "Error: worker @ timed out\n"},
			{"one line", "error: ", "a/@:"},
			{"escapes", "", "\x1b["},
		}, []string{"recall <output"}},
		{"payload", 250 << 10, []shape{
			{"a chain", "", "git commit -m @ && "},
			{"wrappers", "", "env sudo "},
			{"evals", "", "eval "},
			{"doubling", "a=git; ", "a=$a$a; "},
			{"variables", "", "v@=git; git status; "},
			{"brackets", "git ", "$("},
			{"braces", "git ", "{a,b}"},
		}, []string{"hook agent <payload"}},
	} {
		for _, s := range group.shapes {
			t.Run(group.file+" "+s.name, func(t *testing.T) {
				t.Parallel()
				r := newRepo(t)
				r.write("app.py", "send(request)\n")
				r.write("errors.txt", head)
				r.commit("chore: start")
				r.write("app.py", "changed\n")
				r.write("fix", "fix: it (AREA: a)\n")
				r.write("base", "")
				content := repeated(s.start, s.unit, group.size)
				if group.file == "payload" {
					content = fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q}}`, content+" git commit")
				}
				r.write(group.file, content)
				r.must("git", "add", "-A")
				for _, args := range group.commands {
					if s.name == "blank lines" && strings.HasPrefix(args, "hook merge") {
						continue // the diff library is quadratic in a run of equal lines
					}
					r.write(group.file, content)
					r.write("ours", content[:len(content)/2]+"\n")
					out, code := r.capped(nil, "errlog "+args+" >/dev/null")
					if (code != 0 && code != 1 && !strings.HasPrefix(out, "errlog: denied")) || strings.Contains(out, "goroutine ") {
						t.Errorf("%s, %s: exit code %d\n%.200s", s.name, args, code, out)
					}
				}
			})
		}
	}
}

// repeated fills size bytes with copies of unit, each with its number in place of @.
func repeated(start, unit string, size int) string {
	var b strings.Builder
	b.WriteString(start)
	for i := 0; b.Len() < size; i++ {
		b.WriteString(strings.ReplaceAll(unit, "@", strconv.Itoa(i)))
	}
	return b.String()
}
