package runner

import (
	"bytes"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate/testcase"
)

// goCommand also takes a script under testdata, which its package runs as a subtest of the same name.
func goCommand(j *job) ([]string, string) {
	if _, ok := j.nearest("go.mod"); !ok {
		return nil, ""
	}
	args := []string{"go", "test", "-json", "-count=1", "-vet=off", "-timeout=0", "-run"}
	if path.Ext(j.file) != ".go" {
		dir, _, ok := strings.Cut("./"+j.file, "/testdata/")
		if !ok {
			return nil, ""
		}
		return append(args, "/^"+regexp.QuoteMeta(scriptName(j))+"$", "."), dir
	}
	var choices []string
	for _, name := range j.names {
		choice := "^" + strings.Join(j.patterns(name), "$/^") + "$"
		if name == "" {
			choice = "."
		} else if strings.Contains(j.source, ") "+name+"(") {
			choice = "./" + choice // a suite's method is a subtest
		}
		choices = append(choices, choice)
	}
	return append(args, strings.Join(choices, "|"), "."), path.Dir(j.file)
}

func scriptName(j *job) string { return strings.TrimSuffix(path.Base(j.file), path.Ext(j.file)) }

// goEvent is a line of go test -json.
type goEvent struct{ Action, Test, Output string }

func readGo(j *job, _, printed []byte) []testCase {
	states := map[string]State{"run": started, "pass": Passed, "fail": Failed, "skip": Skipped}
	output := map[string][]string{}
	var cases []testCase
	for line := range bytes.Lines(printed) {
		var e goEvent
		if json.Unmarshal(line, &e) != nil || e.Test == "" {
			continue
		}
		if path.Ext(j.file) != ".go" && !strings.HasSuffix(e.Test, "/"+scriptName(j)) {
			continue
		}
		// A subtest's panic is printed under its parent's name.
		top, _, _ := strings.Cut(e.Test, "/")
		switch mark := strings.TrimSpace(e.Output); {
		case strings.HasPrefix(mark, "--- FAIL"): // first, as plain go test prints it
			output[top] = slices.Insert(output[top], 0, e.Output)
		case !strings.HasPrefix(mark, "=== ") && !strings.HasPrefix(mark, "--- PASS"):
			output[top] = append(output[top], e.Output)
		}
		if state, ok := states[e.Action]; ok {
			cases = append(cases, testCase{Name: strings.ReplaceAll(e.Test, "/", testcase.Separator), State: state})
		}
	}
	joined := map[string]string{}
	for top, lines := range output {
		joined[top] = strings.Join(lines, "")
	}
	for i, c := range cases {
		top, _, _ := strings.Cut(c.Name, testcase.Separator)
		cases[i].Output = joined[top]
	}
	return cases
}

// plainOutput is what a run printed, with go test's events turned back into text.
func plainOutput(printed []byte) string {
	var out strings.Builder
	for line := range bytes.Lines(printed) {
		var e goEvent
		if json.Unmarshal(line, &e) == nil && e.Action != "" {
			line = []byte(e.Output)
		}
		out.Write(line)
	}
	return out.String()
}
