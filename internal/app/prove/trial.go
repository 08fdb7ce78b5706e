package prove

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/internal/app/prove/runner"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Verdict is what the runs showed of one test.
type Verdict string

// The verdicts. Only Proved is evidence.
const (
	Proved       Verdict = "proved"
	PassedBoth   Verdict = "passed both times"
	FailedBoth   Verdict = "failed both times"
	FailsWithFix Verdict = "fails only with the fix"
	Flaky        Verdict = "flaky"
	NotRun       Verdict = "was skipped or not found"
	NoRunner     Verdict = "no runner"
)

// Result is a test and its verdict.
type Result struct {
	entry.Test
	Verdict Verdict `json:"verdict"`
	// Output is the key lines of its failure: without the fix if it is Proved, else with it.
	Output string `json:"output"`
}

func (r Result) isStrong() bool { return r.Verdict == Proved && !r.Weak }

// Says puts the verdict in words.
func (r Result) Says() string {
	switch {
	case r.Verdict == Proved && r.Weak:
		return "passes with the fix, but without it only fails to build or import, which is weaker evidence"
	case r.Verdict == Proved:
		return "fails without the fix, and passes with it"
	case r.Verdict == Flaky:
		return "is flaky: it gave different results on the same code"
	case r.Verdict == NoRunner:
		return "was not run: " + runner.ErrUnknown.Error()
	}
	return string(r.Verdict)
}

// Advice says what to do about results that prove nothing.
func Advice(results []Result) []string {
	advice := map[Verdict]string{
		PassedBoth: "a test that passes without the fix does not catch the error: make it check what was wrong",
		FailedBoth: "if it passes in the work tree, give the command that runs it there after --",
		NotRun:     "if it needs a flag, a marker or a build tag, give the command that runs it after --",
		NoRunner:   "give the command that runs it after --",
	}
	var hints []string
	for _, r := range results {
		if h, ok := advice[r.Verdict]; ok {
			hints = append(hints, h)
		}
	}
	return unique(hints)
}

// Options say how tests are run.
type Options struct {
	Command []string      // runs in place of any runner
	Dir     string        // where Command was typed, from the root
	Timeout time.Duration // for each run
	Runs    int           // the least times that a test must give the same result on each side
	// Progress is told of each step.
	Progress func(step string)
}

// A quick test is run more often than Options.Runs asks, which costs little and finds more flaky ones.
const (
	maxRuns   = 10
	quickRuns = 300 * time.Millisecond
)

// trial runs some tests on the trees with and without a fix.
type trial struct {
	*scratch
	Options
	tests []entry.Test
	took  time.Duration // the longest run with the fix
}

// try runs tests with a fix, and with it taken out of all files but those that keep says.
func (s *scratch) try(ctx context.Context, o Options, f fix, keep func(change) bool, tests []entry.Test) ([]Result, error) {
	without, err := s.without(ctx, f, keep)
	if err != nil {
		return nil, err
	}
	o.Progress("the fix is " + f.label)
	t := trial{scratch: s, Options: o, tests: tests}
	return t.run(ctx, f.with, without)
}

// run gives each test a verdict. The order is with, without, without..., with..., so that
// neither a test that fails every other time nor one that fails only at first can pass for a proof.
func (t *trial) run(ctx context.Context, with, without string) ([]Result, error) {
	after, err := t.first(ctx, with, "with")
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(after, func(o runner.Outcome) bool { return o.State == runner.Hung }); i >= 0 {
		return nil, hint.Add(fmt.Errorf("%s did not finish in %v, with the fix", t.tests[i].ID(), t.Timeout), "give it longer with --timeout")
	}
	// The error may be a hang, which need not be waited out for the whole limit.
	t.Timeout = min(t.Timeout, 30*time.Second+10*t.took)
	t.WithoutFix = true
	defer func() { t.WithoutFix = false }()
	before, err := t.first(ctx, without, "without")
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(t.tests))
	for i, test := range t.tests {
		if before[i].State == runner.Hung && t.Timeout < 5*t.took {
			return nil, hint.Add(fmt.Errorf("%s did not finish in %v, without the fix", test.ID(), t.Timeout), "give it longer with --timeout")
		}
		results[i] = judge(test, before[i], after[i])
	}
	if t.Runs < 2 || !anyProved(results) {
		return results, nil
	}
	t.Progress("running them again, in case they are flaky")
	if err := t.repeat(ctx, results, Result.isStrong, runner.Failed, runner.Hung); err != nil {
		return nil, err
	}
	t.WithoutFix = false
	if err := t.show(ctx, with); err != nil {
		return nil, err
	}
	return results, t.repeat(ctx, results, func(Result) bool { return true }, runner.Passed)
}

func judge(test entry.Test, before, after runner.Outcome) Result {
	r := Result{Test: test, Output: after.Output}
	switch {
	case after.State == "":
		r.Verdict = NoRunner
	case after.State == runner.Skipped, after.State == runner.Absent, before.State == runner.Skipped:
		r.Verdict = NotRun
	case after.State != runner.Passed && before.State == runner.Passed:
		r.Verdict = FailsWithFix
	case after.State != runner.Passed:
		r.Verdict = FailedBoth
	case before.State == runner.Passed:
		r.Verdict, r.Output = PassedBoth, ""
	default:
		r.Verdict, r.Output = Proved, before.Output
		r.Weak = before.State != runner.Failed && before.State != runner.Hung
	}
	return r
}

func anyProved(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool { return r.Verdict == Proved })
}

func (t *trial) first(ctx context.Context, tree, side string) ([]runner.Outcome, error) {
	t.Progress(fmt.Sprintf("running %s %s the fix", text.Count(len(t.tests), "test", "tests"), side))
	if err := t.show(ctx, tree); err != nil {
		return nil, err
	}
	start := time.Now()
	outcomes, err := t.runAll(ctx, t.tests)
	if t.took == 0 {
		t.took = time.Since(start)
	}
	return outcomes, err
}

// repeat runs the chosen tests that are still proved, and calls one flaky unless it ends in a wanted state each time.
func (t *trial) repeat(ctx context.Context, results []Result, chosen func(Result) bool, want ...runner.State) error {
	start := time.Now()
	for runs := 1; runs < t.Runs || (runs < maxRuns && time.Since(start) < quickRuns); runs++ {
		var tests []entry.Test
		var at []int
		for i, r := range results {
			if r.Verdict == Proved && chosen(r) {
				tests, at = append(tests, r.Test), append(at, i)
			}
		}
		outcomes, err := t.runAll(ctx, tests)
		if err != nil {
			return err
		}
		for n, o := range outcomes {
			if !slices.Contains(want, o.State) {
				results[at[n]] = Result{Test: t.tests[at[n]], Verdict: Flaky}
			}
		}
	}
	return nil
}

// runAll runs tests a file at a time, or all at once if there is a command. One that has no runner has no state.
func (t *trial) runAll(ctx context.Context, tests []entry.Test) ([]runner.Outcome, error) {
	outcomes := make([]runner.Outcome, len(tests))
	batches := map[string][]int{}
	for i, test := range tests {
		if t.Place.Command != nil {
			test.Path = tests[0].Path
		}
		batches[test.Path] = append(batches[test.Path], i)
	}
	for _, file := range slices.Sorted(maps.Keys(batches)) {
		at := batches[file]
		var names []string
		for _, i := range at {
			names = append(names, tests[i].Name)
		}
		ran, err := t.Run(ctx, file, names, t.Timeout)
		if err != nil && !errors.Is(err, runner.ErrUnknown) {
			return nil, err
		}
		for n, o := range ran {
			outcomes[at[n]] = o
		}
	}
	return outcomes, nil
}

// expand puts the tests of a file, or of a class or group, in its place. A command cannot tell them apart.
func (s *scratch) expand(ctx context.Context, tree string, test entry.Test) (tests []entry.Test, err error) {
	texts, err := s.read(ctx, tree+":"+test.Path)
	if err != nil || texts[0] == "" {
		return nil, err
	}
	for _, found := range testcase.Find(test.Path, texts[0]) {
		if t := (entry.Test{Path: test.Path, Name: found.Name}); covers(test, t) && s.Command == nil {
			tests = append(tests, t)
		}
	}
	if len(tests) == 0 {
		return []entry.Test{{Path: test.Path, Name: test.Name}}, nil // the runner may know it
	}
	return tests, nil
}
