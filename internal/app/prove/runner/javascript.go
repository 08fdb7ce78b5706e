package runner

// These runners are given whole files. Their filters differ between versions, and
// starting one costs more than most files' tests do.

import (
	"encoding/json"
	"net/url"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate/testcase"
)

func (j *job) imports(module string) bool {
	return strings.Contains(j.source, `'`+module+`'`) || strings.Contains(j.source, `"`+module+`"`)
}

// isShared reports whether the file exports its tests, for other test files to run.
func (j *job) isShared() bool {
	return regexp.MustCompile(`(?m)^(?:export (?:const|function|default|async)|module\.exports|exports\.)`).MatchString(j.source)
}

// nodeFlags are those with which the package's scripts run node, such as a loader for TypeScript.
func (j *job) nodeFlags(dir string) []string {
	var manifest struct{ Scripts struct{ Test string } }
	_ = json.Unmarshal([]byte(j.text(path.Join(dir, "package.json"))), &manifest) // with none, there are no flags
	script := manifest.Scripts.Test
	flags := regexp.MustCompile(`--experimental-(?:vm-modules|(?:strip|transform)-types|test-module-mocks)|--(?:import|loader)[ =](?:tsx|ts-node/esm)\b`).FindAllString(script, -1)
	if strings.Contains(script, "tsx --test") {
		flags = append(flags, "--import tsx")
	}
	return strings.Fields(strings.Join(flags, " "))
}

func nodeCommand(j *job) ([]string, string) {
	if !j.imports("node:test") {
		return nil, ""
	}
	dir, _ := j.nearest("package.json")
	reporter := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(j.helper("report.mjs")))}
	args := slices.Concat([]string{"node", "--test-reporter=" + reporter.String(), "--test-reporter-destination=" + j.report()}, j.nodeFlags(dir))
	if j.alone {
		args = append(args, "--test-name-pattern="+j.leafPattern())
	}
	return append(args, "./"+j.within(dir)), dir
}

// installed finds the folder whose settings or package.json name a runner, and the runner's program.
func (j *job) installed(name string) (program, dir string, ok bool) {
	for _, dir = range j.folders() {
		settings, _ := filepath.Glob(filepath.Join(j.path(dir), name+".config.*"))
		manifest := j.text(path.Join(dir, "package.json"))
		ok = len(settings) > 0 || regexp.MustCompile(`["/ ]`+name+`["/ ]`).MatchString(manifest)
		if ok {
			break
		}
	}
	for _, above := range j.folders() {
		if program, err := exec.LookPath(j.path(path.Join(above, "node_modules/.bin", name))); err == nil {
			return program, dir, ok
		}
	}
	return name, dir, ok
}

func vitestCommand(j *job) ([]string, string) {
	program, dir, ok := j.installed("vitest")
	_, jestDir, hasJest := j.installed("jest")
	jestIsNearer := hasJest && len(jestDir) > len(dir)
	if !j.imports("vitest") && (!ok || jestIsNearer || j.imports("@jest/globals") || strings.Contains(j.source, "jest.")) {
		return nil, ""
	}
	mode := "run"
	if j.isShared() {
		mode = "related"
	}
	args := []string{program, mode, j.within(dir), "--run", "--reporter=json", "--outputFile=" + j.report(), "--coverage.enabled=false", "--bail=0"}
	if j.alone {
		args = append(args, "--testNamePattern="+j.leafPattern())
	}
	return args, dir
}

func jestCommand(j *job) ([]string, string) {
	program, dir, ok := j.installed("jest")
	if !ok && !j.imports("@jest/globals") {
		return nil, ""
	}
	if flags := j.nodeFlags(dir); len(flags) > 0 {
		j.env = []string{"NODE_OPTIONS=" + strings.Join(flags, " ")}
	}
	args := []string{program, "--json", "--outputFile=" + j.report(), "--coverage=false", "--watchman=false", "--runInBand", "--forceExit"}
	if j.alone {
		args = append(args, "--testNamePattern="+j.leafPattern())
	}
	mode := "--runTestsByPath"
	if j.isShared() {
		mode = "--findRelatedTests"
	}
	return append(args, mode, "./"+j.within(dir)), dir
}

// readJest reads Jest's JSON, which Vitest writes too.
func readJest(j *job, report, _ []byte) []testCase {
	var run struct {
		TestResults []struct {
			Name, Status, Message string
			AssertionResults      []struct {
				AncestorTitles, FailureMessages []string
				Title, Status                   string
			}
		}
	}
	_ = json.Unmarshal(report, &run) // a run that wrote none has no cases
	// This is how a name that the module does not export fails, once the import has been compiled away.
	missingExport := regexp.MustCompile(`^TypeError: (?:\(0 ?, |__vite_ssr_import|__vi_import|_\w+\.)\S+ is not a (?:function|constructor)|^(?:Error: )?Cannot find module`)
	var cases []testCase
	for _, file := range run.TestResults {
		if !strings.HasSuffix(filepath.ToSlash(file.Name), "/"+j.file) && !j.isShared() {
			continue
		}
		isEmpty := strings.Contains(file.Message, "No test suite found") || strings.Contains(file.Message, "at least one test")
		if len(file.AssertionResults) == 0 && file.Status == "failed" && !isEmpty {
			for _, name := range j.names {
				cases = append(cases, testCase{name, Unbuilt, file.Message})
			}
		}
		for _, a := range file.AssertionResults {
			titles := slices.DeleteFunc(append(a.AncestorTitles, a.Title), func(title string) bool { return title == "" })
			c := testCase{strings.Join(titles, testcase.Separator), State(a.Status), strings.Join(a.FailureMessages, "\n")}
			if c.State != Passed && c.State != Failed {
				c.State = Skipped
			} else if missingExport.MatchString(c.Output) {
				c.State = Unbuilt
			}
			cases = append(cases, c)
		}
	}
	return cases
}
