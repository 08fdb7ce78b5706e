//go:build bench && unix

package main

import (
	"fmt"
	"slices"
	"time"
)

// trial is one case: a command of errlog's, and its goals.
type trial struct {
	name string
	command
	// control runs once, untimed. Where success is silent, it shows that the
	// same hook in the same place can refuse.
	control   *command
	rivals    []rival
	maxMemory int      // in bytes; 0 for no goal
	sameGit   *command // a smaller job, which may not need fewer git processes
}

func (t trial) id() string { return t.in.id() + "/" + t.name }

// rival is timed in turn with a trial. With neither target it is only shown.
type rival struct {
	name string
	command
	absent bool    // its path was not given
	faster float64 // errlog should be at least this many times as fast
	within float64 // errlog should take at most this many times as long
}

// result holds medians.
type result struct {
	trial
	own           sample
	others        []sample // by rival
	runs          int
	git, gitSmall int
	err           error
}

func (b *bench) measure(t trial) (res result) {
	res.trial = t
	res.err = res.time(b)
	if res.err == nil && t.control != nil {
		_, res.err = t.control.run()
	}
	if res.err == nil && t.sameGit != nil {
		res.git, res.err = t.gitProcesses()
	}
	if res.err == nil && t.sameGit != nil {
		res.gitSmall, res.err = t.sameGit.gitProcesses()
	}
	return res
}

func (res *result) time(b *bench) error {
	samples := make([][]sample, 1+len(res.rivals))
	round := func() error {
		for i, r := range append([]rival{{command: res.command}}, res.rivals...) {
			if r.absent {
				continue
			}
			s, err := r.run()
			if err != nil {
				return err
			}
			samples[i] = append(samples[i], s)
		}
		return nil
	}
	if !res.uncached {
		if err := round(); err != nil {
			return err
		}
		clear(samples)
	}
	hasGoal := slices.ContainsFunc(res.rivals, func(r rival) bool { return !r.absent && r.faster+r.within > 0 })
	for start := time.Now(); !b.enough(res.runs, time.Since(start), hasGoal); res.runs++ {
		if err := round(); err != nil {
			return err
		}
	}
	res.own = median(samples[0])
	for _, s := range samples[1:] {
		res.others = append(res.others, median(s))
	}
	return nil
}

// fewRuns is the least that makes a median. The report marks cases with fewer.
const fewRuns = 3

// enough gives slow cases fewer runs, so that the whole benchmark takes minutes.
func (b *bench) enough(runs int, spent time.Duration, hasGoal bool) bool {
	switch {
	case b.runs > 0:
		return runs >= b.runs
	case runs >= 31:
		return true
	case hasGoal:
		return runs >= 5 && spent > time.Second || spent > 8*time.Second
	default:
		return runs >= fewRuns && spent > 250*time.Millisecond || spent > 1500*time.Millisecond
	}
}

func median(samples []sample) sample {
	if len(samples) == 0 {
		return sample{}
	}
	var times []time.Duration
	var peaks []int
	for _, s := range samples {
		times, peaks = append(times, s.time), append(peaks, s.peak)
	}
	return sample{middle(times), middle(peaks)}
}

func middle[T ~int | ~int64](values []T) T {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (res result) summary() string {
	if res.err != nil {
		return "FAILED: " + res.err.Error()
	}
	line := fmt.Sprintf("%s, %s (n=%d)", duration(res.own.time), megabytes(res.own.peak), res.runs)
	for i, r := range res.rivals {
		if !r.absent {
			line += fmt.Sprintf("; %s %s", r.name, duration(res.others[i].time))
		}
	}
	return line
}
