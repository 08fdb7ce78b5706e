package runner

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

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

// runWhatBuilds gets past a test that names something which the fix adds. That stops its
// whole package from building, though the others might fail in earnest, or pass.
func (j *job) runWhatBuilds(first []Outcome, limit time.Duration) ([]Outcome, error) {
	const rounds = 5 // the compiler lists ten errors at a time
	outcomes := first
	for range rounds {
		if outcomes[0].State != Unbuilt || !j.cutBrokenTests(outcomes[0].Output) {
			break
		}
		var err error
		if outcomes, err = j.run(limit); err != nil {
			return nil, err
		}
	}
	for i, o := range outcomes {
		if o.State == Absent || o.State == Unbuilt {
			outcomes[i] = first[i]
		}
	}
	return outcomes, nil
}

// cutBrokenTests blanks each test in which the compiler found an error, and each import that
// only those used. It reports whether there was any such error.
func (j *job) cutBrokenTests(output string) (cut bool) {
	for _, m := range regexp.MustCompile(`(?m)^(?:\S*[/\\])?([^/\\\s]+_test\.go):(\d+):\d+: (.*)`).FindAllStringSubmatch(output, -1) {
		file := path.Join(path.Dir(j.file), m[1])
		source := j.text(file)
		lines := strings.Split(source, "\n")
		at, _ := strconv.Atoi(m[2])
		if strings.Contains(m[3], " imported ") && 0 < at && at <= len(lines) {
			lines[at-1] = regexp.MustCompile(`^(\s*(?:import )?)(?:[\w.]+ )?"`).ReplaceAllString(lines[at-1], `${1}_ "`)
		}
		for _, t := range testcase.Find(file, source) {
			if t.Start <= at && at <= t.End {
				clear(lines[t.Start-1 : t.End])
			}
		}
		if edited := strings.Join(lines, "\n"); edited != source && os.WriteFile(j.path(file), []byte(edited), 0o666) == nil {
			cut = true
		}
	}
	return cut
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
