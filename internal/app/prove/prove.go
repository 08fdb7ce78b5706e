// Package prove shows that a fix mends something: it runs the fix's tests on
// the code without the fix and with it, in a scratch copy of the project.
package prove

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Uncommitted is the Fix of a proof whose fix is in no commit yet.
const Uncommitted = "the uncommitted work"

// Proof is what came of trying one fix.
type Proof struct {
	// Fix says what was taken for the fix: the uncommitted work, or commits.
	Fix     string   `json:"fix"`
	Results []Result `json:"tests"`

	edits []fileEdit // its changes to code
}

// Proved reports whether any test proves the fix.
func (p *Proof) Proved() bool { return anyProved(p.Results) }

// request is what to prove.
type request struct {
	Options
	named   []entry.Test // if none, the tests that the fix adds or changes
	commits []string     // the entry's, oldest first
	now     string       // the tree of the project as it is now
	since   []change     // what is not committed
}

// Fix tries the uncommitted work, or else the commits, with the named tests or else the fix's own.
func Fix(ctx context.Context, p *project.Project, commits []string, named []entry.Test, o Options) (*Proof, error) {
	s, err := openScratch(ctx, p, o)
	if err != nil {
		return nil, err
	}
	defer s.release()
	r := request{Options: o, named: named, commits: commits}
	if r.now, err = s.snapshot(ctx); err != nil {
		return nil, fmt.Errorf("reading the work tree: %w", err)
	}
	if r.since, err = s.changes(ctx, s.head, r.now); err != nil {
		return nil, err
	}
	for _, test := range named {
		if tests, err := s.expand(ctx, r.now, test); err != nil {
			return nil, err
		} else if len(tests) == 0 {
			return nil, fmt.Errorf("there is no test file %s, or git ignores it", test.Path)
		}
	}
	return s.prove(ctx, r)
}

var (
	errNoFix  = hint.New("there is no fix to prove: no code has changed, and no commit names this entry", "make the fix, or name its commit with errlog edit ENTRY --commit ID")
	errNoTest = hint.New("the fix adds or changes no test", "write one that fails without the fix, or name one with --test PATH[::NAME]")
)

// prove tries each reading of "the fix" until one is proved. If none is, it reports on the first that could be run.
func (s *scratch) prove(ctx context.Context, r request) (*Proof, error) {
	fixes, err := s.readings(ctx, r)
	if err != nil {
		return nil, err
	}
	var first *Proof
	reason := errNoFix
	for _, f := range fixes {
		proof, err := s.tryFix(ctx, r, f)
		switch {
		case errors.Is(err, errNoFix):
		case errors.Is(err, errNoTest), errors.Is(err, errRewritten):
			reason = err
		case err != nil, proof.Proved():
			return proof, err
		case first == nil:
			first = proof
		}
	}
	if first == nil {
		return nil, reason
	}
	return first, nil
}

// readings lists what may be meant by the fix, likeliest first: the uncommitted work; the commits,
// in the code of their time; the commits in today's code, for a test that came after them; and the
// last commit alone, for when other changes keep the earlier ones from being taken out.
func (s *scratch) readings(ctx context.Context, r request) ([]fix, error) {
	fixes := []fix{{Uncommitted, r.now, r.since, r.since}}
	var committed, latest []change
	var short []string
	last := ""
	for _, id := range r.commits {
		parent, err := s.p.Git.CommitID(ctx, id+"^")
		if err != nil {
			return nil, err
		} else if parent == "" {
			continue // there was no code before it
		}
		if latest, err = s.changes(ctx, parent, id); err != nil {
			return nil, err
		}
		committed, short, last = append(committed, latest...), append(short, id[:8]), id
	}
	if last == "" {
		return fixes, nil
	}
	label := "commit " + strings.Join(short, ", ")
	then, today := fix{label, last, committed, committed}, fix{label, r.now, committed, slices.Concat(committed, r.since)}
	later, err := s.changes(ctx, last, r.now)
	if err != nil {
		return nil, err
	}
	mayDiffer := slices.ContainsFunc(later, func(c change) bool {
		isTested := slices.ContainsFunc(today.tested, func(t change) bool { return t.path == c.path })
		return r.names(c.path) || (isTested && testcase.MayHold(c.path))
	})
	switch {
	case !mayDiffer:
		fixes = append(fixes, then)
	case slices.ContainsFunc(r.since, func(c change) bool { return testcase.MayHold(c.path) }):
		fixes = append(fixes, today, then) // a test is being written for it
	default:
		fixes = append(fixes, then, today)
	}
	if len(short) > 1 {
		fixes = append(fixes, fix{"commit " + last[:8], last, latest, latest})
	}
	return fixes, nil
}

// names reports whether a file is a named test's, or an argument of the command.
func (r *request) names(file string) bool {
	return slices.ContainsFunc(r.named, func(t entry.Test) bool { return t.Path == file }) ||
		slices.ContainsFunc(r.Command, func(arg string) bool { return slices.Contains(r.paths(arg), file) })
}

// paths reads each word of an argument as a path from the root.
func (r *request) paths(arg string) []string {
	var paths []string
	for word := range strings.FieldsSeq(arg) {
		word, _, _ = strings.Cut(word, testcase.Separator)
		paths = append(paths, path.Join(r.Dir, filepath.ToSlash(word)))
	}
	return paths
}

func (s *scratch) tryFix(ctx context.Context, r request, f fix) (*Proof, error) {
	// A script that the fix adds must be there in both runs. One that it mends is what is being tested.
	keep := func(c change) bool {
		isNamed := slices.ContainsFunc(r.named, func(t entry.Test) bool { return t.Path == c.path })
		isNewScript := r.names(c.path) && c.old.id == ""
		return servesTests(c.path) || ((isNamed || isNewScript) && path.Ext(c.path) != ".rs")
	}
	code := slices.DeleteFunc(slices.Clone(f.changes), func(c change) bool { return keep(c) || !s.policy.IsCode(c.path) })
	if len(code) == 0 {
		return nil, errNoFix
	}
	asked, err := s.testsToRun(ctx, r, f)
	if err != nil {
		return nil, err
	}
	var tests []entry.Test
	for _, test := range asked {
		found, err := s.expand(ctx, f.with, test)
		if err != nil {
			return nil, err
		}
		tests = unique(append(tests, found...))
	}
	if len(tests) == 0 {
		return nil, errNoTest
	}
	proof := &Proof{Fix: f.label}
	if proof.edits, err = s.edits(ctx, code); err != nil {
		return nil, err
	}
	results, err := s.try(ctx, r.Options, f, keep, tests)
	// The tests may need a library that came with the fix, which is no reason to call them weak.
	isWeak := func(r Result) bool { return r.Weak }
	if slices.ContainsFunc(results, isWeak) && slices.ContainsFunc(code, isManifest) {
		again, err := s.try(ctx, r.Options, f, func(c change) bool { return keep(c) || isManifest(c) }, tests)
		if err == nil && slices.ContainsFunc(again, Result.isStrong) {
			results = again
		}
	}
	proof.Results = condense(asked, results)
	for i := range proof.Results {
		proof.Results[i].Output = signature.KeyLines(proof.Results[i].Output)
	}
	return proof, err
}

func isManifest(c change) bool {
	return slices.Contains([]string{"go.mod", "go.sum", "Cargo.toml", "Cargo.lock"}, path.Base(c.path))
}

// testsToRun gives the named tests, or else the fix's that are still there today.
func (s *scratch) testsToRun(ctx context.Context, r request, f fix) ([]entry.Test, error) {
	if len(r.named) > 0 {
		return r.named, nil
	}
	changed, err := s.changedTests(ctx, f.tested)
	if err != nil {
		return nil, err
	}
	if r.Command != nil {
		return s.commandFiles(ctx, r, changed)
	}
	var tests []entry.Test
	today := map[string][]entry.Test{}
	for _, test := range changed {
		if today[test.Path] == nil {
			if today[test.Path], err = s.expand(ctx, r.now, entry.Test{Path: test.Path}); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(today[test.Path], func(t entry.Test) bool { return covers(test, t) }) {
			tests = append(tests, test)
		}
	}
	return tests, nil
}

// commandFiles says what a command's exit status is evidence of: the changed test files that it
// names, or else all changed ones, or else a file that it names. It cannot tell of single tests.
func (s *scratch) commandFiles(ctx context.Context, r request, changed []entry.Test) ([]entry.Test, error) {
	var all, named []entry.Test
	for _, test := range changed {
		all = append(all, entry.Test{Path: test.Path})
		if r.names(test.Path) {
			named = append(named, entry.Test{Path: test.Path})
		}
	}
	if len(named) > 0 {
		return unique(named), nil
	} else if len(all) > 0 {
		return unique(all), nil
	}
	for _, file := range r.paths(strings.Join(r.Command, " ")) {
		isNew := slices.ContainsFunc(r.since, func(c change) bool { return c.path == file && c.old.id == "" })
		if tests, err := s.expand(ctx, r.now, entry.Test{Path: file}); err != nil || (len(tests) > 0 && (isNew || servesTests(file))) {
			return tests, err
		}
	}
	return nil, nil
}

// covers reports whether a test is the other, or its file, class or group.
func covers(outer, inner entry.Test) bool {
	return outer.Path == inner.Path && (outer.Name == "" || strings.HasPrefix(inner.Name+testcase.Separator, outer.Name+testcase.Separator))
}

// condense shortens the results of whole files. Each test that fails and then passes stays. If there
// is none, the file gets one result: where it did not build, all its tests would otherwise be named.
func condense(asked []entry.Test, results []Result) []Result {
	order := []Verdict{Proved, Flaky, FailsWithFix, PassedBoth, FailedBoth, NotRun, NoRunner}
	var short []Result
	for _, test := range asked {
		own := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return !covers(test, r.Test) })
		strong := slices.DeleteFunc(slices.Clone(own), func(r Result) bool { return !r.isStrong() })
		switch {
		case test.Name != "" || len(own) <= 1:
			short = append(short, own...)
		case len(strong) > 0:
			short = append(short, strong...)
		default:
			r := slices.MinFunc(own, func(a, b Result) int { return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict) })
			r.Name = ""
			short = append(short, r)
		}
	}
	return unique(short)
}
