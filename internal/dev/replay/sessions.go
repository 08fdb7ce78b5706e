package main

// This file replays commits as an agent's reads and edits, and measures what the agent hook says.

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

var perSession = flag.Int("session", 1, "replay `n` commits as one session")

// maxEdited leaves out sweeps, which are made by a tool and not edit by edit.
const maxEdited = 30

// sessions is a replay in progress.
type sessions struct {
	*project
	tree  string
	told  []string // all that each session has been told about files
	edits struct{ ofFixes, gotOne, gotAll, others, othersTold int }
}

func (p *project) judgeSessions() {
	s := &sessions{project: p, tree: filepath.Join(p.dir, "tree")}
	p.git("", "worktree", "add", "-q", "--detach", s.tree, p.copyOf[p.tip().id])
	replayed := 0
	for _, c := range p.real[max(0, len(p.real)-*last):] {
		if len(c.parents) != 1 {
			continue
		}
		listed := p.git("", "diff-tree", "-r", "-z", "--name-only", "--diff-filter=M", "--ignore-submodules", c.parents[0], c.id)
		paths := strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
		if len(paths) == 0 || len(paths) > maxEdited {
			continue
		}
		p.git("", "-C", s.tree, "checkout", "-q", "-f", p.copyOf[c.parents[0]])
		if replayed%*perSession == 0 {
			s.told = append(s.told, "")
			s.send("SessionStart", "", "")
		}
		replayed++
		for _, path := range paths {
			s.edit(c, path)
		}
	}
	s.report()
}

// send runs the hook as Claude Code does, and returns the text for the model.
func (s *sessions) send(event, tool, file string) string {
	payload, _ := json.Marshal(map[string]any{
		"hook_event_name": event, "session_id": fmt.Sprint(len(s.told)), "cwd": s.tree,
		"tool_name": tool, "tool_input": map[string]string{"file_path": file},
	})
	reply, err := s.try(string(payload), *program, "hook", "agent", "--host", "claude")
	s.err = err
	return gjson.Get(reply, "hookSpecificOutput.additionalContext").Str
}

// edit reads a file and then gives it the commit's contents. What the reading brings counts as the edit's.
func (s *sessions) edit(c *commit, path string) {
	file := filepath.Join(s.tree, path)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return
	}
	told := s.send("PostToolUse", "Read", file) + s.send("PreToolUse", "Edit", file)
	if err := os.WriteFile(file, []byte(s.git("", "cat-file", "blob", c.id+":"+path)), 0o644); err != nil {
		s.err = err
	}
	told += s.send("PostToolUse", "Edit", file)
	session := &s.told[len(s.told)-1]
	*session += told

	rewritten := s.rewrittenFixes(c, path)
	if len(rewritten) == 0 {
		s.edits.others++
		if told != "" {
			s.edits.othersTold++
			s.explain("told", c, path, told)
		}
		return
	}
	var missing []string
	for fix, line := range rewritten {
		if !strings.Contains(*session, fix.area()) {
			missing = append(missing, fmt.Sprintf("%.10s %s", fix.id, line))
		}
	}
	s.edits.ofFixes++
	if len(missing) < len(rewritten) {
		s.edits.gotOne++
	}
	if len(missing) == 0 {
		s.edits.gotAll++
	} else {
		s.explain(fmt.Sprintf("missed %d of %d", len(missing), len(rewritten)), c, path, strings.Join(missing, "\n"))
	}
}

func (s *sessions) explain(outcome string, c *commit, path, detail string) {
	if *verbose {
		fmt.Printf("%s: %.10s %s\n%s\n\n", outcome, c.id, path, strings.TrimSpace(detail))
	}
}

func (s *sessions) report() {
	if len(s.told) == 0 {
		return
	}
	var sizes []int
	for _, told := range s.told {
		sizes = append(sizes, utf8.RuneCountInString(told))
	}
	slices.Sort(sizes)
	e := s.edits
	fmt.Printf("  edits that rewrite a fix and get its entry: %s; the entries of all such fixes: %s\n",
		share(e.gotOne, e.ofFixes), share(e.gotAll, e.ofFixes))
	fmt.Printf("  other edits that get anything: %s\n", share(e.othersTold, e.others))
	fmt.Printf("  characters in %d sessions: median %d, 95th percentile %d, most %d\n",
		len(sizes), sizes[len(sizes)/2], sizes[len(sizes)*95/100], sizes[len(sizes)-1])
}
