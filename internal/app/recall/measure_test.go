//go:build measure

package recall_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
)

const (
	entries = 1000
	samples = 4 // failures of each program, so that every program counts alike
)

// A style is one way in which people write an error down.
type style struct {
	name  string
	write func(output, line, part, function string) string
}

var styles = []style{
	{"key line", func(_, line, _, _ string) string { return line }},
	{"part of it", func(_, _, part, _ string) string { return part }},
	{"in prose", func(_, _, part, _ string) string { return "the nightly job stops with " + part + " since the upgrade" }},
	{"in prose, wrapped", func(_, line, _, function string) string {
		return wrap("calling "+function+" on a fresh checkout gives \""+line+"\". It worked before", 60)
	}},
	{"last lines", func(output, line, _, _ string) string {
		_, rest, _ := strings.Cut(output, line)
		return line + rest
	}},
	{"whole output", func(output, _, _, _ string) string { return "CI is red:\n" + output }},
}

func wrap(s string, width int) string {
	lines := []string{""}
	for word := range strings.FieldsSeq(s) {
		if last := &lines[len(lines)-1]; len(*last)+len(word) < width {
			*last = strings.TrimSpace(*last + " " + word)
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// failure is one run of a program.
type failure struct {
	program
	variant int
	output  string
}

func (f failure) area() string { return fmt.Sprintf("%s %d", f.name, f.variant) }

func (f failure) written(s style) string {
	at := f.key.FindStringSubmatchIndex(f.output)
	line, _, _ := strings.Cut(f.output[strings.LastIndex(f.output[:at[2]], "\n")+1:], "\n")
	return strings.TrimSpace(s.write(f.output, strings.TrimSpace(line), f.output[at[2]:at[3]], functionOf(f.variant)))
}

type tally struct{ right, all int }

func (c tally) share() float64 { return float64(c.right) / float64(c.all) }

func TestTuning(t *testing.T) {
	// One log has no room for enough variants of every program.
	for _, set := range []string{"tuning-1", "tuning-2"} {
		t.Run(set, func(t *testing.T) { measure(t, set) })
	}
}

func TestMeasuring(t *testing.T) { measure(t, "measuring") }

// measure logs 1,000 real failures, then fails again in other places. It does
// so once for each style, so that every entry is tried in every style.
func measure(t *testing.T, set string) {
	all := programs(t, set)
	var logged []failure
	for variant := 0; len(logged) < entries; variant++ {
		for _, p := range all {
			// A program without a name in it has only one message to log.
			if p.logged() && (p.named() || variant == 0) && len(logged) < entries {
				logged = append(logged, failure{p, variant, p.fail(t, variant, 0)})
			}
		}
	}
	const unlogged = 59 // the first variant that no entry has
	if last := logged[entries-1].variant; last >= unlogged {
		t.Fatalf("the log reaches variant %d", last)
	}
	tries := map[string][]failure{}
	for _, p := range all {
		for n := range samples {
			try := func(group string, variant int) {
				tries[group] = append(tries[group], failure{p, variant, p.fail(t, variant, n+1)})
			}
			switch {
			case !p.logged():
				try("others", n)
			case p.named():
				try("repeats", n*9)
				try("others", unlogged+n)
			default:
				try("repeats", 0)
				try("same message elsewhere", unlogged+n)
			}
		}
	}

	results := map[string]tally{}
	for round := range styles {
		styleOf, text := map[string]string{}, map[string]string{}
		for i, f := range logged {
			s := styles[(i+round)%len(styles)]
			styleOf[f.area()], text[f.area()] = s.name, f.written(s)
		}
		find := logOf(t, text)
		for group, failures := range tries {
			for _, f := range failures {
				found := find(f.output)
				right, keys := len(found) == 0, []string{group, group + ", " + f.language}
				if group == "repeats" {
					right, keys = len(found) > 0 && found[0] == f.area(), append(keys, "repeats, as "+styleOf[f.area()])
				}
				if group == "same message elsewhere" {
					// An entry that holds only the message fits this failure as well as it fits a repeat.
					placed := strings.Contains(text[failure{program: f.program}.area()], functionOf(0))
					keys = append(keys, fmt.Sprintf("%s, entry has a function: %t", group, placed))
				}
				for _, key := range keys {
					c := results[key]
					if c.all++; right {
						c.right++
					}
					results[key] = c
				}
				if !right && set != "measuring" && !strings.HasSuffix(keys[len(keys)-1], "false") {
					t.Logf("%s (%s, %s): got %q", f.area(), group, cmp.Or(styleOf[f.area()], styleOf[failure{program: f.program}.area()]), found)
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(results)) {
		t.Logf("%-52s %4d of %4d  %5.1f%%", key, results[key].right, results[key].all, 100*results[key].share())
	}
	if results["repeats"].share() < 0.90 || results["others"].share() < 0.95 {
		t.Error("want 90% of repeats found, and silence on 95% of others")
	}
}

// logOf writes a log of these errors, by AREA, and returns the AREAs that recall finds for an output.
func logOf(t *testing.T, errors map[string]string) func(output string) []string {
	var log strings.Builder
	for _, area := range slices.Sorted(maps.Keys(errors)) {
		v := entry.Values{Date: "2027-01-02", Area: area, Error: errors[area], Cause: "known", Fix: "known", Status: "FIXED"}
		must(t, v.Normalize())
		log.WriteString(v.Format("\n") + "\n")
	}
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "errors.txt"), []byte(log.String()), 0o644))
	p, err := project.Open(dir, "")
	must(t, err)
	m := recall.Open(t.Context(), p)
	t.Cleanup(m.Close)
	return func(output string) (areas []string) {
		for _, item := range m.Repeated(signature.Of(output)).Items() {
			areas = append(areas, item.Title)
		}
		return areas
	}
}
