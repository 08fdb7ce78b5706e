package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// scratch is a bare repository that borrows a clone's objects. After its first
// error it runs nothing more, so that callers need to look at err only once.
type scratch struct {
	dir string
	log string // the id of the log that every written commit has
	err error
}

func newScratch(clone string) *scratch {
	s := &scratch{}
	s.dir, s.err = os.MkdirTemp("", "errlog-replay")
	s.git("", "clone", "-q", "--bare", "--shared", "--", clone, s.dir)
	return s
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

func (s *scratch) try(stdin, name string, args ...string) (string, error) {
	if s.err != nil {
		return "", s.err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = s.dir, strings.NewReader(stdin), &stderr
	cmd.Env = append(testenv.GitVars(s.dir), "PATH="+os.Getenv("PATH"))
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("running %s %s: %w\n%s", name, args[0], err, &stderr)
	}
	return string(out), err
}

func (s *scratch) git(stdin string, args ...string) string {
	out, err := s.try(stdin, "git", args...)
	s.err = err
	return out
}

// commit is one of the clone's.
type commit struct {
	id, tree, message string
	parents           []string
}

func (c *commit) subject() string {
	subject, _, _ := strings.Cut(c.message, "\n")
	return subject
}

// area is that of the entry which stands for the commit's fix.
func (c *commit) area() string { return "error " + c.id[:12] }

func (c *commit) fixMessage() string { return "fix: replayed (AREA: " + c.area() + ")" }

func (s *scratch) commits(args ...string) []*commit {
	var list []*commit
	for record := range strings.SplitSeq(s.git("", append([]string{"log", "-z", "--format=%H %T %P%n%B"}, args...)...), "\x00") {
		head, message, _ := strings.Cut(record, "\n")
		if ids := strings.Fields(head); len(ids) >= 2 {
			list = append(list, &commit{id: ids[0], tree: ids[1], parents: ids[2:], message: message})
		}
	}
	return list
}

// logFixes gives each fix an entry in the log of the commits that are written next.
func (s *scratch) logFixes(fixes ...*commit) {
	var log strings.Builder
	for _, c := range fixes {
		// The subject gives the fields a real length, for the replay of sessions.
		words := secret.Redact(text.Line(c.subject()))
		fmt.Fprintf(&log, "[2020-01-01] AREA: %s\n  ERROR: the result is wrong\n  CAUSE: a case was left out: %s\n  FIX: commit %[2]s\n  STATUS: FIXED\n\n", c.area(), words)
	}
	s.log = strings.TrimSpace(s.git(log.String(), "hash-object", "-w", "--stdin"))
}

// draft is a commit to write: a tree, with the log and some files laid over it.
type draft struct {
	message, tree string
	parents       []string // ids, or the marks of earlier drafts
	files         map[string]string
}

// mark stands for the draft at an index, until it has an id.
func mark(i int) string { return fmt.Sprintf(":%d", i+1) }

// write stores commits and returns their ids.
func (s *scratch) write(drafts []draft) []string {
	var b strings.Builder
	for i, d := range drafts {
		fmt.Fprintf(&b, "reset refs/replay\ncommit refs/replay\nmark %s\ncommitter Test <test@example.com> %d +0000\ndata %d\n%s\n",
			mark(i), 1e9+int64(i), len(d.message), d.message)
		for n, parent := range d.parents {
			fmt.Fprintln(&b, []string{"from", "merge"}[min(n, 1)], parent)
		}
		fmt.Fprintf(&b, "M 040000 %s \"\"\nM 100644 %s errors.txt\n", d.tree, s.log)
		for path, data := range d.files {
			fmt.Fprintf(&b, "M 100644 inline %s\ndata %d\n%s\n", path, len(data), data)
		}
		fmt.Fprintf(&b, "\nget-mark %s\n", mark(i))
	}
	ids := make([]string, len(drafts))
	copy(ids, strings.Fields(s.git(b.String(), "fast-import", "--quiet", "--force")))
	return ids
}

// verdict is what errlog check --json says of a commit.
type verdict struct {
	problem
	Commit   string
	OK       bool
	Warnings []problem
	Touched  []struct{ Area string }
}

type problem struct{ Rule, Message string }

// check runs errlog check on a range.
func (s *scratch) check(revisions string) []verdict {
	out, err := s.try("", *program, "check", "--json", revisions)
	var verdicts []verdict
	// A refusal makes it exit with 1 too, so only output that is no JSON is a failure.
	if json.Unmarshal([]byte(out), &verdicts) != nil || len(verdicts) == 0 {
		s.err = fmt.Errorf("errlog check gave no verdict: %w", err)
		return []verdict{{}}
	}
	return verdicts
}

// The strengths of a verdict.
const (
	blocked = "blocked"
	warned  = "warned"
	touched = "touched"
	missed  = "missed"
)

// on gives the most that the verdict says of one fix, and in which words.
func (v verdict) on(fix *commit) (strength, message string) {
	about := func(p problem) bool { return p.Rule == "undo" && strings.Contains(p.Message, fix.area()) }
	if !v.OK && about(v.problem) {
		return blocked, v.Message
	}
	if i := slices.IndexFunc(v.Warnings, about); i >= 0 {
		return warned, v.Warnings[i].Message
	}
	if slices.Contains(v.Touched, struct{ Area string }{fix.area()}) {
		return touched, ""
	}
	return missed, ""
}
