package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
)

// unrelated is the edit that hides a reversal.
const unrelated = "\nunrelatedTotal = unrelatedPrice * unrelatedCount\nunrelatedReport(unrelatedTotal)\nunrelatedFlush()\n"

// judgeReversals takes each fix out again, 20 commits after it was made, and counts how many are caught.
func (p *project) judgeReversals() {
	later := p.later(20)
	var fixes []*commit
	var drafts []draft
	unguarded := 0
	for _, fix := range p.real[max(0, len(p.real)-*last):] {
		if later[fix.id] == "" || !slices.Contains(p.fixes, fix) {
			continue
		}
		tree, ok := p.reverse(fix, later[fix.id])
		if !ok {
			continue
		}
		path := p.guardedFile(fix)
		if path == "" {
			unguarded++
			continue
		}
		d := draft{"refactor: tidy up", tree, []string{p.copyOf[later[fix.id]]}, map[string]string{"unrelated.src": unrelated}}
		if old, err := p.try("", "git", "cat-file", "blob", tree+":"+path); err == nil {
			d.files[path] = old + unrelated
		}
		fixes, drafts = append(fixes, fix), append(drafts, d)
	}
	counts := map[string]int{}
	for i, id := range p.write(drafts) {
		strength, _ := p.check(id + "^!")[0].on(fixes[i])
		counts[strength]++
		if *verbose && strength != blocked {
			fmt.Printf("%s %.10s %s\n", strength, fixes[i].id, fixes[i].subject())
		}
	}
	fmt.Printf("  caught %s, %d of them blocked; %d more fixes change no line that is compared\n",
		share(counts[blocked]+counts[warned], len(fixes)), counts[blocked], unguarded)
}

// reverse gives the tree of a later commit without a fix, if git can make it with no conflict.
func (p *project) reverse(fix *commit, base string) (tree string, ok bool) {
	patch := p.git("", "diff-tree", "-p", "-M", "--binary", fix.parents[0], fix.id)
	p.git("", "read-tree", base)
	if _, err := p.try(patch, "git", "apply", "--cached", "--reverse"); err != nil {
		return "", false
	}
	return strings.TrimSpace(p.git("", "write-tree")), true
}

// guardedFile is the first file in which a fix changes a line that the rule compares, or "".
func (p *project) guardedFile(fix *commit) string {
	policy := gate.NewPolicy(gate.DefaultSettings())
	for path := range strings.SplitSeq(p.git("", "diff-tree", "-r", "-z", "--name-only", fix.parents[0], fix.id), "\x00") {
		if path == "" || !policy.IsCode(path) || !undo.Guards(path) {
			continue
		}
		// Either side may be absent.
		before, _ := p.try("", "git", "cat-file", "blob", fix.parents[0]+":"+path)
		after, _ := p.try("", "git", "cat-file", "blob", fix.id+":"+path)
		if !strings.Contains(before+after, "\x00") && len(undo.NewFix([]undo.Edit{{OldPath: path, Path: path, Old: before, New: after}})) > 0 {
			return path
		}
	}
	return ""
}

// later maps each commit to the one that came n commits after it on the main line, if any did.
func (p *project) later(n int) map[string]string {
	line, later := p.mainLine(), map[string]string{}
	for i := 0; i+n < len(line); i++ {
		for queue := []string{line[i].id}; len(queue) > 0; queue = queue[1:] {
			if id := queue[0]; later[id] == "" {
				later[id], queue = line[i+n].id, append(queue, p.byID[id].parents...)
			}
		}
	}
	return later
}
