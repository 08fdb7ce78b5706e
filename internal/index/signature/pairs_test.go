//go:build measure

package signature

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	pairsFolder = flag.String("pairs", "", "a folder of .txtar files, one for each error (see docs/recall.md)")
	showWrong   = flag.Bool("wrong", false, "list the pairs that are judged wrongly")
)

// occurrence is one time that an error happened: its output, and the line that a person would copy.
type occurrence struct{ name, output, line string }

// sample is one error, with the outputs of other errors that look like it.
type sample struct {
	name       string
	repeats    []occurrence
	nearMisses []occurrence
}

func readSamples(t *testing.T) (samples []sample) {
	paths, _ := filepath.Glob(filepath.Join(*pairsFolder, "*.txtar"))
	if len(paths) == 0 {
		t.Skip("name a folder of samples with -pairs")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := map[string]string{}
		for _, f := range archive.Files {
			files[f.Name] = strings.TrimRight(string(f.Data), "\n")
		}
		s := sample{name: filepath.Base(path)}
		for _, file := range slices.Sorted(maps.Keys(files)) {
			name, isOutput := strings.CutSuffix(file, ".out")
			o := occurrence{name, files[file], strings.TrimSpace(files[name+".line"])}
			if isOutput && strings.HasPrefix(name, "near") {
				s.nearMisses = append(s.nearMisses, o)
			} else if isOutput {
				s.repeats = append(s.repeats, o)
			}
		}
		samples = append(samples, s)
	}
	return samples
}

// forms are the ways in which an entry holds an occurrence.
func (o occurrence) forms() map[string]string {
	return map[string]string{
		"its line":       o.line,
		"in a sentence":  "the nightly job stops with " + o.line + " since the upgrade",
		"pasted whole":   o.output,
		"kept as OUTPUT": KeyLines(o.output),
	}
}

var runners = []string{"web-1  | ", "web:test: ", "build (ubuntu-latest)\tRun tests\t2027-01-02T10:11:12.1234567Z "}

// TestPairs logs each occurrence in each form, and tries every other output against it.
func TestPairs(t *testing.T) {
	samples := readSamples(t)
	matched, tried := map[string]int{}, map[string]int{}
	try := func(want bool, output, logged, about string, keys ...string) bool {
		_, got := Of(output).Match(logged)
		for _, key := range keys {
			tried[key]++
			if got {
				matched[key]++
			}
		}
		if got != want && *showWrong {
			t.Logf("%s: %s", keys[len(keys)-1], about)
		}
		return got
	}
	for _, s := range samples {
		for _, first := range s.repeats {
			for form, logged := range first.forms() {
				for _, again := range s.repeats {
					about := fmt.Sprint(s.name, " ", first.name, " ", again.name)
					if again == first || !try(true, again.output, logged, about, "repeats", "repeats, "+form) {
						continue
					}
					for _, prefix := range runners {
						try(true, prefix+strings.ReplaceAll(again.output, "\n", "\n"+prefix), logged, about, "still found under a prefix")
					}
				}
				for _, near := range s.nearMisses {
					try(false, near.output, logged, fmt.Sprint(s.name, " ", first.name, " ", near.name), "near misses", "near misses, "+form)
				}
				for _, other := range samples {
					if other.name != s.name {
						try(false, other.repeats[0].output, logged, fmt.Sprint(s.name, " ", other.name, " ", form), "other errors")
					}
				}
			}
		}
	}
	t.Logf("%d errors", len(samples))
	for _, key := range slices.Sorted(maps.Keys(tried)) {
		t.Logf("%-32s %5d of %5d match  %5.1f%%", key, matched[key], tried[key], 100*float64(matched[key])/float64(tried[key]))
	}
}
