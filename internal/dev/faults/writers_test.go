//go:build faults && linux

package faults

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/project"
)

// writer is a command that writes, and what it needs beyond an ordinary log.
type writer struct {
	name    string
	args    string // split at spaces
	prepare func(*repo)
}

var writers = []writer{
	{"add", "add --area new --error e --cause c", nil},
	{"add-split", "add --area new --error e --cause c", split},
	{"add-commit", "add --commit HEAD --area new --cause c", nil},
	{"add-output", "add --area new --cause c --output failure.txt", func(r *repo) { r.write("failure.txt", "KeyError: 'amount'\n") }},
	{"import", "import bugs.md", func(r *repo) {
		r.write("bugs.md", "## 2027-01-02 - one\nProblem: a\nCause: b\n\n## 2027-01-03 - two\nProblem: c\n")
	}},
	{"resolve", "resolve open 7 here --fix done --file app.py", nil},
	{"reopen", "reopen fixed 7 here", func(r *repo) { r.must("errlog", "archive", "--days", "1", "--apply") }},
	{"edit", "edit open 7 here --lesson never", nil},
	{"prove", "prove open 7 here --test check.sh --runs 1 -- sh check.sh", func(r *repo) { r.write("check.sh", "grep -q report app.py\n") }},
	{"archive", "archive --days 1 --apply", nil},
	{"archive-split", "archive --days 1 --apply", split},
	{"lint-fix", "lint --fix", func(r *repo) {
		for _, name := range []string{"errors.txt", "errors.d/a.txt", "errors.d/b.txt"} {
			r.write(name, strings.ReplaceAll(entries(name, 20, "OPEN"), "  CAUSE:", "  cause:   "))
		}
	}},
	{"lessons", "lessons --apply", func(r *repo) { r.write("rules.txt", "A rule of our own.\n") }},
	{"work-add", "work add " + strings.Repeat("word,", 1000), func(r *repo) { r.must("errlog", "work", "add", "an earlier note") }},
	{"why-add", "why add Poll --touches app.py --body Simple.", func(r *repo) {
		r.must("errlog", "why", "add", "An earlier decision", "--touches", "app.py", "--body", "Because.")
	}},
	{"init", "init --no-tests --agent claude --mcp", othersFiles},
	{"uninstall", "uninstall --yes", func(r *repo) {
		othersFiles(r)
		r.must("errlog", "init", "--no-tests", "--agent", "claude", "--mcp")
	}},
	{"merge-driver", "hook merge base errors.txt theirs errors.txt", func(r *repo) {
		log := r.read("errors.txt")
		r.write("base", log)
		r.write("errors.txt", log+entries("ours", 2, "OPEN"))
		r.write("theirs", log+entries("theirs", 2, "OPEN"))
	}},
	{"report", "report --out report.html", func(r *repo) { r.write("report.html", "an earlier page\n") }},
	{"search-cache", "search --json worker timed out", nil},
	{"history-cache", "check --worktree", func(r *repo) {
		split(r)
		r.write("app.py", "release(lock)\nsend(request)\n")
		r.commit("fix: release it first (AREA: fixed 7 here)")
	}},
}

func split(r *repo) {
	r.write(".errlog.toml", "[log]\nsplit = true\n")
	for i := range 5 {
		r.write(fmt.Sprintf("errors.d/%d.txt", i), entries(fmt.Sprint("single", i), 1, "FIXED"))
	}
}

func othersFiles(r *repo) {
	r.put(".git/hooks/commit-msg", file{"#!/bin/sh\necho a hook of our own\n", 0o755})
	r.write("CLAUDE.md", "# Instructions of our own\n")
	r.write(".claude/settings.json", "{\n  \"model\": \"ours\"\n}\n")
}

// trial is a writer's repository, with what an undisturbed run makes of it.
type trial struct {
	*repo
	args          []string
	start         snapshot
	before, after snapshot // only the lasting files
	output        string   // of a command that only builds caches
}

func eachWriter(t *testing.T, test func(*testing.T, writer)) {
	for _, w := range writers {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			test(t, w)
		})
	}
}

func (w writer) in(r *repo) *trial {
	r.write("app.py", "send(request)\n")
	r.write("errors.txt", entries("open", 100, "OPEN")+entries("fixed", 100, "FIXED"))
	r.commit("chore: start")
	if w.prepare != nil {
		w.prepare(r)
		r.commit("chore: prepare")
	}
	r.write("app.py", r.read("app.py")+"report(result)\n")
	t := &trial{repo: r, args: append([]string{"errlog"}, strings.Fields(w.args)...), start: r.snapshot()}
	output := noProgress(r.must(t.args...))
	end := r.snapshot()
	if maps.Equal(t.start, end) {
		r.Fatalf("the command wrote nothing:\n%s", output)
	}
	t.before, t.after = lasting(t.start), lasting(end)
	if maps.Equal(t.before, t.after) {
		t.output = output
	}
	return t
}

// noProgress drops the line that a slow run prints.
func noProgress(output string) string {
	return regexp.MustCompile(`(?m)^errlog: .*\.\.\.\n`).ReplaceAllString(output, "")
}

var varying = regexp.MustCompile(`"id": "[-0-9a-f]{36}", "ts": "[^"]*"`)

// lasting keeps the files that people would miss, less what differs between two runs.
func lasting(s snapshot) snapshot {
	kept := snapshot{}
	for name, f := range s {
		own := strings.HasPrefix(name, ".git/hooks/") || strings.HasPrefix(name, ".git/info/") || name == ".git/config"
		if !strings.Contains(name, ".errlog-tmp") && !strings.HasPrefix(name, project.CacheDir) && (own || !strings.HasPrefix(name, ".git/")) {
			kept[name] = file{varying.ReplaceAllString(f.content, ""), f.mode}
		}
	}
	return kept
}

// intact checks the repository after a run that may have stopped anywhere, and says how far it came.
func (t *trial) intact() (stage string) {
	t.Helper()
	now := lasting(t.snapshot())
	for name, f := range now {
		switch {
		case f == t.before[name], f == t.after[name]:
		case name == ".git/config": // git writes it, a key at a time
		case name == ".ailog" && strings.HasPrefix(f.content, t.before[name].content): // a torn last line is skipped
		default:
			t.Fatalf("%s is neither the old file nor the new:\n%.500s", name, f.content)
		}
	}
	for name, f := range t.before {
		_, stays := t.after[name]
		// Someone else's hook is moved aside before errlog's takes its name.
		if _, there := now[name]; stays && !there && !slices.Contains(slices.Collect(maps.Values(now)), f) {
			t.Fatalf("%s is gone", name)
		}
	}
	logged := areas(now)
	for area := range areas(t.before) {
		if !logged[area] {
			t.Fatalf("%s is in no file", area)
		}
	}
	for name := range strings.Lines(t.must("git", "ls-files", "--others", "--exclude-standard")) {
		if _, meant := t.after[strings.TrimSpace(name)]; !meant {
			t.Fatalf("git shows %s", name)
		}
	}
	switch {
	case maps.Equal(now, t.before):
		return "not begun"
	case maps.Equal(now, t.after):
		return "done"
	}
	return "midway"
}

func areas(s snapshot) map[string]bool {
	found := map[string]bool{}
	for name, f := range s {
		for line := range strings.Lines(f.content) {
			if strings.HasPrefix(name, "errors.") && strings.HasPrefix(line, "[2020") {
				found[line] = true
			}
		}
	}
	return found
}

// recovers checks that the next command works: the same one if it did not finish, and it then does.
func (t *trial) recovers(stage string) {
	t.Helper()
	if stage == "done" {
		t.must("errlog", "add", "--area", "next", "--error", "e", "--cause", "c")
		return
	}
	if output := noProgress(t.must(t.args...)); t.output != "" && output != t.output {
		t.Fatalf("the next run printed\n%s\nwant\n%s", output, t.output)
	}
	now := lasting(t.snapshot())
	if torn, want := now[".ailog"], t.after[".ailog"]; torn != want && strings.HasSuffix(torn.content, "\n"+want.content[len(t.before[".ailog"].content):]) {
		now[".ailog"] = want
	}
	for _, s := range []snapshot{now, t.after} {
		for name := range s {
			if now[name] != t.after[name] {
				t.Fatalf("after the next run, %s is\n%.1000s\nwant\n%.1000s", name, now[name].content, t.after[name].content)
			}
		}
	}
}
