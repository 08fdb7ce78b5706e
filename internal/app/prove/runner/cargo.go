package runner

import (
	"path"
	"regexp"
	"strings"

	"github.com/errlog-dev/errlog/gate/testcase"
)

func cargoCommand(j *job) ([]string, string) {
	dir, ok := j.nearest("Cargo.toml")
	if !ok {
		return nil, ""
	}
	target, module := cargoTarget(j)
	args := append(append([]string{"cargo", "test", "--no-fail-fast", "--color=never"}, target...), "--", "--color=never")
	for _, name := range j.names {
		args = append(args, module+name)
	}
	return args, dir
}

// cargoTarget tells from the file's place which target holds it, and as which module.
func cargoTarget(j *job) (flags []string, module string) {
	dir, _ := j.nearest("Cargo.toml")
	parts := strings.Split(strings.TrimSuffix(j.within(dir), ".rs"), "/")
	exists := func(name string) bool { return j.text(path.Join(dir, name)) != "" }
	switch {
	case len(parts) > 1 && parts[0] == "tests" && (len(parts) == 2 || exists("tests/"+parts[1]+"/main.rs")):
		flags, parts = []string{"--test", parts[1]}, parts[2:]
		if strings.Contains(j.text(path.Join(dir, "Cargo.toml")), "autotests") { // the file may be a module of another
			flags = []string{"--tests"}
		}
	case len(parts) > 2 && parts[1] == "bin":
		flags, parts = []string{"--bins"}, parts[3:]
	case parts[0] == "src":
		parts = parts[1:]
		if exists("src/lib.rs") {
			flags = append(flags, "--lib")
		}
		if exists("src/main.rs") {
			flags = append(flags, "--bins")
		}
	default:
		return []string{"--tests"}, ""
	}
	for _, part := range parts {
		if part != "lib" && part != "main" && part != "mod" {
			module += part + testcase.Separator
		}
	}
	return flags, module
}

// readCargo reads libtest's lines. Its JSON is only in nightly Rust.
func readCargo(j *job, _, printed []byte) []testCase {
	_, module := cargoTarget(j)
	states := map[string]State{"ok": Passed, "FAILED": Failed, "ignored": Skipped}
	text := strings.ReplaceAll(string(printed), "\r\n", "\n")
	var cases []testCase
	for _, m := range regexp.MustCompile(`(?m)^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)`).FindAllStringSubmatch(text, -1) {
		_, output, _ := strings.Cut(text, "---- "+m[1]+" stdout ----\n")
		output, _, _ = strings.Cut(output, "\n---- ")
		output, _, _ = strings.Cut(output, "\nfailures:\n")
		cases = append(cases, testCase{strings.TrimPrefix(m[1], module), states[m[2]], output})
	}
	// Libtest does not say which test begins, so one that aborts the run leaves no line.
	if strings.Count(text, "\nrunning ") > strings.Count(text, "\ntest result: ") {
		for _, name := range j.names {
			if len(j.casesOf(name, cases)) == 0 {
				cases = append(cases, testCase{Name: name, State: started})
			}
		}
	}
	return cases
}
