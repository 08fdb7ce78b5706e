package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/errlog-dev/errlog/gate"
)

// project is a clone's history, in a scratch copy that has kept an error log from the start.
type project struct {
	*scratch
	real   []*commit // oldest first
	byID   map[string]*commit
	fixes  []*commit
	copyOf map[string]string
}

func eachProject(clones []string, judge func(*project)) error {
	for _, clone := range clones {
		p := copyProject(clone)
		if p.err == nil {
			fmt.Printf("%s at %.8s: %d commits, %d of them fixes\n", clone, p.tip().id, len(p.real), len(p.fixes))
			judge(p)
		}
		p.remove()
		if p.err != nil {
			return fmt.Errorf("replaying %s: %w", clone, p.err)
		}
	}
	return nil
}

func copyProject(clone string) *project {
	p := &project{scratch: newScratch(clone), byID: map[string]*commit{}, copyOf: map[string]string{}}
	p.real = p.commits("--topo-order", "--reverse")
	saysFix := regexp.MustCompile(`(?i)^([\w/.-]+: )?fix(e[sd])?[ (:!]`)
	drafts, marks := make([]draft, len(p.real)), map[string]string{}
	for i, c := range p.real {
		// The messages satisfy the rules on messages, so that every commit reaches those on code.
		d := draft{message: "chore: replayed " + c.id, tree: c.tree}
		switch {
		case *past:
			d.message, d.files = c.message, map[string]string{gate.SettingsFile: "[gate]\nexempt_authors = [\"Test\"]\n"}
		case len(c.parents) > 1:
			d.message = "Merge " + c.id
		case gate.ParseMessage(c.message).IsRevert():
			d.message = "Revert \"" + c.id + "\"\n\nThis reverts commit " + c.id + "."
		case len(c.parents) == 1 && saysFix.MatchString(c.message):
			d.message, p.fixes = c.fixMessage(), append(p.fixes, c)
		}
		for _, parent := range c.parents {
			d.parents = append(d.parents, marks[parent])
		}
		drafts[i], marks[c.id], p.byID[c.id] = d, mark(i), c
	}
	p.logFixes(p.fixes...)
	for i, id := range p.write(drafts) {
		p.copyOf[p.real[i].id] = id
	}
	return p
}

func (p *project) tip() *commit { return p.real[len(p.real)-1] }

// mainLine is the tip and its first parents, oldest first.
func (p *project) mainLine() []*commit {
	line := []*commit{p.tip()}
	for c := p.tip(); len(c.parents) > 0; {
		c = p.byID[c.parents[0]]
		line = append(line, c)
	}
	slices.Reverse(line)
	return line
}

// latest is a range of the copy with about as many commits as -last asks for.
func (p *project) latest() string {
	older := map[*commit]bool{}
	for _, c := range p.real[:max(0, len(p.real)-*last)] {
		older[c] = true
	}
	for _, c := range slices.Backward(p.mainLine()) {
		if older[c] {
			return p.copyOf[c.id] + ".." + p.copyOf[p.tip().id]
		}
	}
	return p.copyOf[p.tip().id]
}

// judgeHistory counts how often the gate objects to the commits that were really made.
func (p *project) judgeHistory() {
	verdicts := map[string]verdict{}
	for _, v := range p.check(p.latest()) {
		verdicts[v.Commit] = v
	}
	totals, counts := map[string]int{}, map[[2]string]int{}
	for _, c := range p.real {
		v, judged := verdicts[p.copyOf[c.id]]
		if !judged {
			continue
		}
		kind := "commits"
		if len(c.parents) > 1 {
			kind = "merges"
		}
		totals[kind]++
		for _, outcome := range v.outcomes() {
			counts[[2]string{kind, outcome}]++
		}
		if *verbose && !v.OK {
			fmt.Printf("blocked [%s] %s %.10s %s\n%s\n\n", v.Rule, kind, c.id, c.subject(), v.Message)
		} else if *verbose && len(v.Warnings) > 0 {
			fmt.Printf("warned [%s] %s %.10s %s\n%s\n\n", v.Warnings[0].Rule, kind, c.id, c.subject(), v.Warnings[0].Message)
		}
	}
	fmt.Printf("  judged %d commits and %d merges\n", totals["commits"], totals["merges"])
	for _, row := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		fmt.Printf("  %s %s: %s\n", row[0], row[1], share(counts[row], totals[row[0]]))
	}
}

// outcomes lists what a commit counts towards. One that is blocked is not also warned about.
func (v verdict) outcomes() []string {
	var list []string
	switch {
	case !v.OK:
		list = append(list, blocked, blocked+" ["+v.Rule+"]")
	case len(v.Warnings) > 0:
		list = append(list, warned)
		for _, w := range v.Warnings {
			list = append(list, warned+" ["+w.Rule+"]")
		}
	}
	if len(v.Touched) > 0 {
		list = append(list, touched)
	}
	slices.Sort(list)
	return slices.Compact(list)
}
