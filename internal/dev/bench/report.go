//go:build bench && unix

package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	mb        = 1_000_000
	maxBinary = 25 * mb
	maxGrowth = 12 // for ten times the input
)

func (b *bench) report(results []result) error {
	binary, err := os.Stat(b.bin("errlog"))
	if err != nil {
		return err
	}
	version := results[0].in.git("version")
	fmt.Printf("Medians of whole processes on %s/%s with %d cores, %s and %s.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), version)
	fmt.Printf("Caches are warm unless a case says otherwise. Memory is the peak resident size of the largest process, git included.\n")
	fmt.Printf("† marks fewer than %d runs. Growth is from the last size but one to the last, and is bold above %d times.\n", fewRuns, maxGrowth)

	goals := [][]string{{"Case", "errlog", "Compared with", "Its time", "Result", "Goal", "Met"}}
	limits := [][]string{{"Case", "Result", "Goal", "Met"}, below("size of the binary", int(binary.Size()), maxBinary)}
	for _, res := range results {
		if res.err == nil {
			goals, limits = append(goals, res.comparisons()...), append(limits, res.limits()...)
		}
	}
	printTable("Goals", goals)
	printTable("Limits", append(limits, growthLimit(results)...))
	for _, l := range layouts() {
		printTable(l.title, grid(results, l.name))
	}
	return results[0].in.takeErr()
}

func (res result) comparisons() (rows [][]string) {
	for i, r := range res.rivals {
		theirs, ratio := duration(res.others[i].time), float64(res.own.time)/float64(res.others[i].time)
		outcome, goal, met := fmt.Sprintf("%.1fx as fast", 1/ratio), "", ""
		switch {
		case r.within > 0:
			outcome, goal, met = fmt.Sprintf("%.2fx as long", ratio), fmt.Sprintf("at most %gx", r.within), verdict(ratio <= r.within)
		case r.faster > 0:
			goal, met = fmt.Sprintf("at least %gx", r.faster), verdict(1/ratio >= r.faster)
		}
		if r.absent {
			theirs, outcome, met = "not run", "", ""
		}
		if !r.absent || goal != "" {
			rows = append(rows, []string{res.label(), duration(res.own.time) + res.mark(), r.name, theirs, outcome, goal, met})
		}
	}
	return rows
}

func (res result) limits() (rows [][]string) {
	if res.maxMemory > 0 {
		rows = append(rows, below("memory of "+res.label(), res.own.peak, res.maxMemory))
	}
	if res.sameGit != nil {
		rows = append(rows, []string{"git processes of " + res.label(), fmt.Sprint(res.git),
			fmt.Sprintf("at most the %d of half the range", res.gitSmall), verdict(res.git <= res.gitSmall)})
	}
	return rows
}

func below(name string, got, limit int) []string {
	return []string{name, megabytes(got), "under " + megabytes(limit), verdict(got < limit)}
}

// growth compares a case with itself at a tenth of the size.
func growth(results []result, large result) (took, peak float64, ok bool) {
	for _, small := range results {
		if small.name == large.name && small.in.name == large.in.name && small.in.size*10 == large.in.size && small.err == nil && large.err == nil {
			return float64(large.own.time) / float64(small.own.time), float64(large.own.peak) / float64(small.own.peak), large.in.size > 0
		}
	}
	return 0, 0, false
}

func growthLimit(results []result) [][]string {
	worst, name := 0.0, ""
	for _, res := range results {
		if took, peak, ok := growth(results, res); ok && max(took, peak) > worst {
			worst, name = max(took, peak), res.label()
		}
	}
	if name == "" {
		return nil
	}
	return [][]string{{"worst growth for ten times the input: " + name, fmt.Sprintf("%.1fx", worst), fmt.Sprintf("at most %dx", maxGrowth), verdict(worst <= maxGrowth)}}
}

// grid has a row for each of a layout's cases, and a column for each size.
func grid(all []result, layout string) [][]string {
	results := slices.DeleteFunc(slices.Clone(all), func(res result) bool { return res.in.name != layout })
	var names []string
	var sizes []int
	for _, res := range results {
		if !slices.Contains(names, res.name) {
			names = append(names, res.name)
		}
		sizes = append(sizes, res.in.size)
	}
	sizes = slices.Compact(sizes) // the plan runs them in order

	rows := [][]string{{"Case"}}
	for _, size := range sizes {
		rows[0] = append(rows[0], grouped(size))
	}
	for _, name := range names {
		rows = append(rows, append([]string{name}, make([]string, len(sizes))...))
	}
	grown := map[string]string{}
	for _, res := range results {
		rows[1+slices.Index(names, res.name)][1+slices.Index(sizes, res.in.size)] = res.cell()
		if took, peak, ok := growth(results, res); ok && res.in.size == sizes[len(sizes)-1] {
			grown[res.name] = factor(took) + ", " + factor(peak)
		}
	}
	if len(grown) > 0 {
		grown["Case"] = "Growth: time, memory"
		for i, row := range rows {
			rows[i] = append(row, grown[row[0]])
		}
	}
	return rows
}

func (res result) cell() string {
	if res.err != nil {
		return "**failed**"
	}
	return duration(res.own.time) + res.mark() + ", " + megabytes(res.own.peak)
}

func (res result) mark() string {
	if res.runs < fewRuns {
		return "†"
	}
	return ""
}

func (res result) label() string {
	if res.in.unit == "" {
		return fmt.Sprintf("%s (%s)", res.name, res.in.name)
	}
	return fmt.Sprintf("%s (%s %s)", res.name, grouped(res.in.size), res.in.unit)
}

func printTable(title string, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	fmt.Printf("\n### %s\n\n", title)
	for i, row := range rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Println(strings.Repeat("|---", len(row)) + "|")
		}
	}
}

func verdict(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

func factor(f float64) string {
	if f > maxGrowth {
		return fmt.Sprintf("**%.1fx**", f)
	}
	return fmt.Sprintf("%.1fx", f)
}

func duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 100*time.Millisecond:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	default:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
}

func megabytes(n int) string { return fmt.Sprintf("%.0f MB", float64(n)/mb) }

func grouped(n int) string { return message.NewPrinter(language.English).Sprint(n) }
