package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// recurrence is a bug that came back: F fixed it, and B brought it back.
type recurrence struct{ Repo, F, B, Class, Note string }

// judgeRecurrences counts what the gate would have said to each B, had F been logged.
func judgeRecurrences(file string, clones []string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var cases []recurrence
	if err := json.Unmarshal(data, &cases); err != nil {
		return fmt.Errorf("reading %s: %w", file, err)
	}
	counts := map[string]int{}
	for _, c := range cases {
		i := slices.IndexFunc(clones, func(clone string) bool {
			return exec.Command("git", "-C", clone, "rev-parse", c.F+"^{commit}", c.B+"^{commit}", "--").Run() == nil
		})
		if i < 0 {
			return fmt.Errorf("no clone has the commits %s and %s of %s", c.F, c.B, c.Repo)
		}
		s := newScratch(clones[i])
		strength, message := s.judgeRecurrence(c)
		s.remove()
		if s.err != nil {
			return fmt.Errorf("replaying %s of %s: %w", c.B, c.Repo, s.err)
		}
		counts[strength]++
		fmt.Printf("%-8s %-4s %s %s: %s\n", strength, c.Class, c.Repo, c.B, c.Note)
		if *verbose && message != "" {
			fmt.Printf("%s\n\n", message)
		}
	}
	fmt.Printf("of %d: %d blocked, %d warned about, %d only touched, %d missed\n",
		len(cases), counts[blocked], counts[warned], counts[touched], counts[missed])
	return nil
}

// judgeRecurrence commits the trees of F's parent, F, B's parents and B, and checks the last.
func (s *scratch) judgeRecurrence(c recurrence) (strength, message string) {
	found := s.commits("--no-walk=unsorted", c.F, c.B)
	if len(found) < 2 {
		return missed, ""
	}
	fix, back := found[0], found[1]
	treeOf := func(id string) string { return strings.TrimSpace(s.git("", "rev-parse", id+"^{tree}")) }
	drafts := []draft{
		{message: "chore: before the fix", tree: treeOf(fix.id + "^")},
		{message: fix.fixMessage(), tree: fix.tree, parents: []string{mark(0)}},
	}
	judged := draft{message: "chore: replayed", tree: back.tree}
	for _, parent := range back.parents {
		from := mark(1)
		if _, err := s.try("", "git", "merge-base", "--is-ancestor", fix.id, parent); err != nil && len(back.parents) > 1 {
			from = mark(0) // the side of a merge that never had the fix
		}
		judged.parents = append(judged.parents, mark(len(drafts)))
		drafts = append(drafts, draft{message: "chore: up to " + parent, tree: treeOf(parent), parents: []string{from}})
	}
	s.logFixes(fix)
	ids := s.write(append(drafts, judged))
	return s.check(ids[len(ids)-1] + "^!")[0].on(fix)
}
