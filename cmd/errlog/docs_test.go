package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/syntax"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
)

const generatedNote = "<!-- Generated from the code by: go test ./cmd/errlog -run TestReference -update -->\n"

// TestReference keeps the generated part of each reference page true. The text above the note is written by hand.
func TestReference(t *testing.T) {
	for page, body := range map[string]string{"commands.md": commandReference(t), "settings.md": settingsReference(t)} {
		path := filepath.Join("..", "..", "docs", page)
		old := readDoc(t, path)
		head, _, _ := strings.Cut(old, generatedNote)
		switch want := head + generatedNote + body; {
		case *update:
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		case old != want:
			t.Errorf("docs/%s is out of date: run this test with -update", page)
		}
	}
}

func readDoc(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func cell(s string) string {
	return strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`).Replace(s)
}

func code(s string) string { return "`" + strings.ReplaceAll(s, "|", `\|`) + "`" }

func commandReference(t *testing.T) string {
	model, err := (&app{}).fullModel()
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	for _, n := range model.Leaves(true) {
		describeCommand(&b, n)
	}
	b.WriteString("\n## Hooks\n\nGit and agent hosts call these.\n\n| Command | Does |\n|---|---|\n")
	for _, c := range commands() {
		if strings.HasPrefix(c.name, "hook ") {
			fmt.Fprintf(&b, "| `errlog %s` | %s |\n", c.name, c.help)
		}
	}
	return b.String()
}

func describeCommand(b *strings.Builder, n *kong.Node) {
	fmt.Fprintf(b, "\n## errlog %s\n\n%s\n", n.Path(), cell(n.Help))
	if n.Detail != "" {
		prose, examples, _ := strings.Cut("\n\n"+n.Detail, "\n\n  ")
		if prose = strings.TrimSpace(prose); prose != "" {
			b.WriteString("\n" + cell(prose) + "\n")
		}
		if examples != "" {
			b.WriteString("\n```sh\n" + strings.ReplaceAll(examples, "\n  ", "\n") + "\n```\n")
		}
	}
	if len(n.Positional)+len(n.Flags) > 0 {
		b.WriteString("\n| | |\n|---|---|\n")
	}
	for _, arg := range n.Positional {
		fmt.Fprintf(b, "| %s | %s |\n", code(arg.Summary()), cell(arg.Help))
	}
	for _, f := range n.Flags {
		if !f.Hidden {
			fmt.Fprintf(b, "| %s | %s |\n", code(f.String()), cell(f.Help))
		}
	}
}

func settingsReference(t *testing.T) string {
	var b strings.Builder
	b.WriteString("\n## The team's settings\n\n| Key | Meaning | Default |\n|---|---|---|\n")
	for _, s := range config.Settings(new(project.DefaultConfig())) {
		value, err := json.Marshal(s.Value.Interface())
		if err != nil {
			t.Fatal(err)
		}
		doc := s.Tag.Get("doc")
		if choices := s.Choices(); choices != nil {
			doc += " One of `" + strings.Join(choices, "`, `") + "`."
		}
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", s.Key, doc, code(strings.ReplaceAll(string(value), ",", ", ")))
	}
	b.WriteString("\n## Your own settings\n\n| Key | Variable | Meaning |\n|---|---|---|\n")
	for _, s := range config.Settings(&config.User{}) {
		variable := s.Tag.Get("env")
		if variable != "" {
			variable = code(variable)
		}
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", s.Key, variable, s.Tag.Get("doc"))
	}
	return b.String()
}

func manual(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, "../../README.md", "../../CHANGELOG.md")
}

// TestDocLinks checks that links lead somewhere, and that the README lists every page.
func TestDocLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	readme := readDoc(t, "../../README.md")
	for _, page := range manual(t) {
		for _, m := range link.FindAllStringSubmatch(readDoc(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), m[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
		if name := filepath.Base(page); filepath.Base(filepath.Dir(page)) == "docs" && !strings.Contains(readme, "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

// errlogLines lists the lines of a page's sh blocks that run errlog.
func errlogLines(t *testing.T, page string) []string {
	t.Helper()
	var lines []string
	for _, m := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readDoc(t, page), -1) {
		file, err := syntax.NewParser().Parse(strings.NewReader(m[1]), page)
		if err != nil {
			t.Fatal(err)
		}
		syntax.Walk(file, func(n syntax.Node) bool {
			last := n
			if pipe, ok := n.(*syntax.BinaryCmd); ok {
				last = pipe.Y.Cmd
			}
			call, ok := last.(*syntax.CallExpr)
			if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "errlog" {
				return true
			}
			lines = append(lines, m[1][n.Pos().Offset():n.End().Offset()])
			return false
		})
	}
	return lines
}

// fixWithTests gives the examples of prove something to prove.
const fixWithTests = `write go.mod 'module shop\n'
write total.go 'package shop\nconst total = 1\n'
exec git add go.mod total.go
exec git commit -qm 'feat: total'
write total.go 'package shop\nconst total = 2\n'
write total_test.go 'package shop\nimport "testing"\nfunc TestTotal(t *testing.T) { if total != 2 { t.Fail() } }\n'
write tests/total.sh 'grep -q 2 total.go\n'
`

// TestDocCommands runs every errlog command that the manual shows, each page's in
// order, in a repository that has the entries and files which the examples name.
func TestDocCommands(t *testing.T) {
	dir, prelude := t.TempDir(), readDoc(t, "testdata/manual.txtar")
	// The examples' local model server is replaced by one of the test's own.
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	asScript := strings.NewReplacer("'", "''", "\\\n", "", "http://localhost:11434", server.URL)
	for _, page := range manual(t) {
		script := prelude
		for _, line := range errlogLines(t, page) {
			if strings.HasPrefix(line, "errlog prove") && !strings.Contains(script, fixWithTests) {
				script += fixWithTests
			}
			script += "exec sh -c '" + asScript.Replace(line) + "'\n"
		}
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(page)+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	runScripts(t, dir)
}

// TestTranscript runs the README's session, and compares what it prints. A line of "…" stands for any lines.
func TestTranscript(t *testing.T) {
	session := regexp.MustCompile("(?s)```console\n(.*?)```").FindStringSubmatch(readDoc(t, "../../README.md"))[1]
	script := "adopt repo\n" + fixWithTests + "exec git add total_test.go\nrm tests\n"
	varying := regexp.MustCompile(`\b[0-9a-f]{8}\b|\d{4}-\d\d-\d\d`)
	for step := range strings.SplitSeq(strings.TrimPrefix(session, "$ "), "$ ") {
		command, output, _ := strings.Cut(strings.ReplaceAll(step, "\\\n", ""), "\n")
		quote := strings.NewReplacer("'", "''").Replace
		pattern := varying.ReplaceAllString(strings.ReplaceAll(regexp.QuoteMeta(output), "\n", `\n`), `\S+`)
		pattern = strings.ReplaceAll(pattern, `…\n`, `(.*\n)+`)
		script += "exec sh -c '" + quote(command) + " 2>&1 || true'\nstdout '\\A" + quote(pattern) + "\\z'\n"
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "readme.txtar"), []byte(script), 0o666); err != nil {
		t.Fatal(err)
	}
	runScripts(t, dir)
}
