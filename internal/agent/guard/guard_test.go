package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/format/host"
)

const claudeSettings = `{"model": "a", "hooks": {"Stop": [{"command": "errlog hook agent --host claude"}]}}`

// installed returns a folder with errlog's lines in some files and not in others.
func installed(t testing.TB) string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		".git/hooks/commit-msg":         "",
		".githooks/commit-msg":          "#!/bin/sh\nexec errlog hook commit-msg \"$1\"\n",
		".husky/pre-push":               "npm run lint\n",
		".claude/settings.json":         claudeSettings,
		".opencode/plugins/errlog.js":   `const command = "errlog hook agent"`,
		"ungated/.git/hooks/commit-msg": "#!/bin/sh\nnpx commitlint\n",
		".gemini/settings.json":         "{}",
		"docs/commit-msg":               "How we write messages.\n",
		"lefthook.yml":                  "commit-msg:\n  commands:\n    errlog:\n      run: errlog hook commit-msg {1}\n",
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.ToSlash(dir)
}

// commands reads one command a line; ⏎ is a line break inside a command.
func commands(t testing.TB, name string) []string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for line := range strings.Lines(string(data)) {
		all = append(all, strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"))
	}
	return all
}

func TestScript(t *testing.T) {
	dir := installed(t)
	for _, command := range commands(t, "deny.txt") {
		if Script(command, dir) == "" {
			t.Errorf("allowed: %s", command)
		}
	}
	for _, command := range commands(t, "allow.txt") {
		if d := Script(command, dir); d != "" {
			t.Errorf("denied: %s\n%s", command, d)
		}
	}
}

func TestPowerShell(t *testing.T) {
	dir := strings.ReplaceAll(installed(t), "/", `\`)
	for script, deny := range map[string]bool{
		`& "C:\Program Files\Git\bin\git.exe" commit -n`: true,
		`$env:HUSKY = "0"; git commit -m x`:              true,
		`Remove-Item -Force .git\hooks\commit-msg`:       true,
		"git commit -m x `\r\n --no-verify":              true,
		"git commit -m @'\ngit commit -n\n'@":            false,
		`Get-Content .git\hooks\commit-msg`:              false,
		`echo $env:HUSKY; git commit -m a=0`:             false,
	} {
		if got := Script(shell.FromPowerShell(script), dir); (got != "") != deny {
			t.Errorf("%s: got %q", script, got)
		}
	}
}

func TestFile(t *testing.T) {
	dir := installed(t)
	for _, c := range []struct {
		edit host.Edit
		deny bool
	}{
		{host.Edit{Path: ".git/hooks/commit-msg", New: "exit 0"}, true},
		{host.Edit{Path: ".githooks/commit-msg", New: "exit 0"}, true},
		{host.Edit{Path: ".git/config", New: "\thooksPath = x"}, true},
		{host.Edit{Path: ".claude/settings.json", New: "{}", Whole: true}, true},
		{host.Edit{Path: ".claude/settings.json", Old: "errlog hook agent", New: "true"}, true},
		{host.Edit{Path: ".claude/settings.local.json", New: `{"disableAllHooks": true}`, Whole: true}, true},
		{host.Edit{Path: "lefthook.yml", Old: "run: errlog hook commit-msg", New: "# run: errlog hook commit-msg"}, true},
		{host.Edit{Path: ".claude/settings.json", Old: `"a"`, New: `"b"`}, false},
		{host.Edit{Path: ".claude/settings.json", New: claudeSettings + "\n", Whole: true}, false},
		{host.Edit{Path: ".claude/settings.json", Old: "errlog", New: "true"}, true},
		{host.Edit{Path: ".claude/settings.json", Old: `"model": "a"`, New: `"disableAllHooks": false, "verbose": true`}, false},
		{host.Edit{Path: ".git/config", New: "[user]"}, false},
		{host.Edit{Path: ".git/hooks/pre-commit"}, false},
		{host.Edit{Path: ".husky/pre-push"}, false},
		{host.Edit{Path: "src/hooks/useUser.ts"}, false},
	} {
		c.edit.Path = dir + "/" + c.edit.Path
		if got := File(c.edit); (got != "") != c.deny {
			t.Errorf("%+v: got %q", c.edit, got)
		}
	}
}

// A stack overflow or an exhausted memory would exit 2, which denies the tool.
func TestScriptsThatGrow(t *testing.T) {
	for _, unit := range []string{"(", "$(", "a|", "x=$x$x;", "eval ", "env ", "${a:-", "{a,b}", "x=($x ${x[@]} {a..z});", "for a in {1..99};do "} {
		for _, size := range []int{4000, 4 * shell.MaxScript} {
			script := "x=1;" + strings.Repeat(unit, size/len(unit)) + "a"
			if d := Script(script, "/repo"); d != "" {
				t.Errorf("%q repeated: %s", unit, d)
			}
		}
	}
}

func FuzzScript(f *testing.F) {
	for _, command := range append(commands(f, "deny.txt"), commands(f, "allow.txt")...) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, script string) {
		Script(script, "/repo")
		Script(shell.FromPowerShell(script), "/repo")
		quoted := "echo '" + strings.ReplaceAll(script, "'", "") + "'"
		if d := Script(quoted, "/repo"); d != "" {
			t.Errorf("%s: %s", quoted, d)
		}
	})
}

func BenchmarkOrdinaryCommand(b *testing.B) {
	for b.Loop() {
		Script(`cd api && go test ./... 2>&1 | tail -n 20`, "/repo")
	}
}
