//go:build measure

package recall_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var keep = flag.String("keep", "", "a folder in which the programs' output is kept between runs")

// program is a template of a failing program. In its archive, the first line
// is a pattern for the key line of its output, with a group around the part
// that a person would copy. NAME is the thing at fault, FUNC the function, DIR
// the folder and LINE a number that differs between runs.
type program struct {
	name, language, source string
	key                    *regexp.Regexp
}

func (p program) logged() bool { return !strings.Contains(p.name, "unlogged") }
func (p program) named() bool  { return strings.Contains(p.source, "NAME") }

func programs(t *testing.T, set string) []program {
	archive, err := txtar.ParseFile(filepath.Join("testdata", set+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	var all []program
	for _, f := range archive.Files {
		key, source, _ := strings.Cut(string(f.Data), "\n")
		all = append(all, program{f.Name, filepath.Dir(f.Name), source, regexp.MustCompile(key)})
	}
	return all
}

// Names are made of few parts, so that neighbours differ by little.
var (
	nouns = strings.Fields("invoice user order token cache session report batch")
	parts = strings.Fields("total totals id ids count limit key path")
	verbs = strings.Fields("load parse send check build merge sync render")
)

func nameOf(variant int) string     { return nouns[variant/8%8] + "_" + parts[variant%8] }
func functionOf(variant int) string { return verbs[variant%8] + "_" + nouns[variant/8%8] }

// fail runs one variant of a program. Each place has its own folder, file name and line numbers.
func (p program) fail(t *testing.T, variant, place int) string {
	kept := filepath.Join(*keep, fmt.Sprintf("%s-%d-%d", strings.ReplaceAll(p.name, "/", "-"), variant, place))
	if out, err := os.ReadFile(kept); *keep != "" && err == nil {
		return string(out)
	}
	dir := filepath.Join(t.TempDir(), []string{"home/ana/shop", "srv/ci/build-7/src", "w"}[place%3])
	stem := []string{"main", "service", "app_core"}[place%3]
	source := strings.Repeat("\n", place*37) + strings.NewReplacer(
		"NAME", nameOf(variant), "FUNC", functionOf(variant), "DIR", dir, "LINE", strconv.Itoa(3+place*11),
	).Replace(p.source)

	files, script := map[string]string{}, ""
	switch p.language {
	case "go":
		files["go.mod"], script = "module shop\ngo 1.22\n", "go run ."
		if strings.Contains(source, `"testing"`) {
			stem, script = stem+"_test", "go test ."
		}
		files[stem+".go"] = "package main\n" + source
	case "python":
		files[stem+".py"], script = source, "python3 "+stem+".py"
	case "node":
		files[stem+".js"], script = source, "node "+stem+".js"
	case "cargo":
		files["Cargo.toml"] = fmt.Sprintf("[package]\nname = 'shop'\nedition = '2021'\n[[bin]]\nname = 'shop'\npath = '%s.rs'\n", stem)
		files[stem+".rs"], script = source, "cargo run --offline"
		if strings.Contains(source, "#[test]") {
			script = "cargo test --offline"
		}
	case "gcc":
		files[stem+".c"], script = source, "gcc -Wall -o shop "+stem+".c && ./shop"
	}
	must(t, os.MkdirAll(dir, 0o755))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err == nil || !p.key.Match(out) {
		t.Fatalf("%s did not fail as described: %v\n%s", p.name, err, out)
	}
	must(t, os.RemoveAll(dir))
	if *keep != "" {
		must(t, os.WriteFile(kept, out, 0o644))
	}
	return string(out)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
