package main

// This file asks git blame which fixes an edit rewrites. errlog does not use blame, so that is a second opinion.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
)

var (
	hunkHeader      = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? `)
	trailingComment = regexp.MustCompile(`\s(//|#).*`)
	hasWord         = regexp.MustCompile(`\w`)
	commentOrImport = regexp.MustCompile(`^(//|#|"""|/\*|\*|import |use |from \S+ import |(\w+ )?"[\w./-]+"$)`)
)

// rewrittenFixes finds the fixes whose lines of code a commit changes or removes in
// a file, and gives one line of each. A line that either commit only moved is not counted.
func (p *project) rewrittenFixes(c *commit, path string) map[*commit]string {
	if !gate.NewPolicy(gate.DefaultSettings()).IsCode(path) || !undo.Guards(path) {
		return nil
	}
	diff := p.git("", "diff", "-w", "-U0", c.parents[0], c.id, "--", path)
	var ranges []string
	for _, m := range hunkHeader.FindAllStringSubmatch(diff, -1) {
		if m[2] != "0" {
			ranges = append(ranges, fmt.Sprintf("-L%s,+%s", m[1], cmp.Or(m[2], "1")))
		}
	}
	if len(ranges) == 0 {
		return nil
	}
	blame := p.git("", slices.Concat([]string{"blame", "-w", "--line-porcelain"}, ranges, []string{c.parents[0], "--", path})...)
	old := strings.SplitAfter(p.git("", "cat-file", "blob", c.parents[0]+":"+path), "\n")
	net := map[*commit]map[string]int{c: netLines(diff)}
	rewritten := map[*commit]string{}
	for line := range strings.Lines(blame) {
		fields := strings.Fields(line)
		if line[0] == '\t' || len(fields) < 3 || !slices.Contains(p.fixes, p.byID[fields[0]]) {
			continue
		}
		fix := p.byID[fields[0]]
		number, _ := strconv.Atoi(fields[2])
		code := codeOf(old[number-1])
		inDocstring := strings.HasSuffix(path, ".py") && strings.Count(strings.Join(old[:number-1], ""), `"""`)%2 == 1
		if inDocstring || !hasWord.MatchString(code) || commentOrImport.MatchString(code) {
			continue
		}
		if net[fix] == nil {
			net[fix] = netLines(p.git("", "diff", "-w", "-U0", fix.parents[0], fix.id))
		}
		if net[c][code] < 0 && net[fix][code] > 0 {
			rewritten[fix] = code
		}
	}
	return rewritten
}

func codeOf(line string) string {
	return strings.TrimSpace(trailingComment.ReplaceAllString(strings.TrimSpace(line), ""))
}

// netLines counts how many more times a diff adds each line than it removes it.
func netLines(diff string) map[string]int {
	net := map[string]int{}
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '+':
			net[codeOf(line[1:])]++
		case '-':
			net[codeOf(line[1:])]--
		}
	}
	return net
}
