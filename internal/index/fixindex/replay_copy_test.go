package fixindex_test

// This file makes the scratch copy that the replay judges.

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// project is a repository's history, in a scratch copy that has kept an error log from the start.
type project struct {
	git.Repo
	t       *testing.T
	objects *git.Objects
	commits []*git.Commit // the real ones, oldest first
	byID    map[string]*git.Commit
	fixes   []*git.Commit
	log     string // the id of the log's contents
	marked  map[string]string
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) git(stdin string, args ...string) string {
	p.t.Helper()
	out, err := p.Input(context.Background(), strings.NewReader(stdin), args...)
	p.must(err)
	return strings.TrimSpace(string(out))
}

func isFix(c *git.Commit) bool {
	rest, ok := strings.CutPrefix(c.Message, "fix")
	return ok && len(c.Parents) == 1 && strings.IndexAny(rest, "(:!") == 0
}

func areaOf(fix *git.Commit) string { return "error " + fix.ID[:12] }

func copyProject(t *testing.T, source string) *project {
	p := &project{Repo: git.Repo{Dir: t.TempDir()}, t: t, byID: map[string]*git.Commit{}}
	p.git("", "clone", "-q", "--bare", "--shared", "--", source, ".")
	var err error
	p.commits, err = p.Commits(t.Context(), []string{"HEAD"}, "--topo-order", "--reverse")
	p.must(err)
	p.must(p.FillChanges(t.Context(), p.commits))
	p.objects, err = p.Objects(t.Context())
	p.must(err)
	t.Cleanup(p.objects.Close)

	var log strings.Builder
	for _, c := range p.commits {
		if p.byID[c.ID] = c; isFix(c) {
			p.fixes = append(p.fixes, c)
			fmt.Fprintf(&log, "[2020-01-01] AREA: %s\n  ERROR: e\n  CAUSE: c\n  FIX: f\n  STATUS: FIXED\n\n", areaOf(c))
		}
	}
	p.log = p.git(log.String(), "hash-object", "-w", "--stdin")

	trees := strings.Fields(p.git("", "log", "--topo-order", "--reverse", "--format=%T"))
	drafts := make([]draft, len(p.commits))
	mark := map[string]string{}
	for i, c := range p.commits {
		drafts[i], mark[c.ID] = draft{message: replayedMessage(c), tree: trees[i]}, fmt.Sprintf(":%d", i+1)
		for _, parent := range c.Parents {
			drafts[i].parents = append(drafts[i].parents, mark[parent])
		}
	}
	p.marked = map[string]string{}
	for i, id := range p.write(drafts) {
		p.marked[p.commits[i].ID] = id
	}
	return p
}

// replayedMessage satisfies the gate's other rules, so that every commit reaches the undo rule.
func replayedMessage(c *git.Commit) string {
	switch m := gate.ParseMessage(c.Message); {
	case isFix(c) && *squash:
		return "Replayed\n\n* fix: replayed (AREA: " + areaOf(c) + ")"
	case isFix(c):
		return "fix: replayed (AREA: " + areaOf(c) + ")"
	case m.Reverts() != "":
		return c.Message
	}
	return "chore: replayed " + c.ID
}

// draft is a commit to write: a tree, with the log and some files laid over it.
type draft struct {
	message, tree string
	parents       []string
	files         map[string]string
}

// write stores commits and returns their ids.
func (p *project) write(drafts []draft) []string {
	var s bytes.Buffer
	for i, d := range drafts {
		fmt.Fprintf(&s, "reset refs/replay\ncommit refs/replay\nmark :%d\ncommitter Test <test@example.com> %d +0000\ndata %d\n%s\n",
			i+1, 1e9+int64(i), len(d.message), d.message)
		for n, parent := range d.parents {
			fmt.Fprintln(&s, []string{"from", "merge"}[min(n, 1)], parent)
		}
		fmt.Fprintf(&s, "M 040000 %s \"\"\nM 100644 %s errors.txt\n", d.tree, p.log)
		for path, data := range d.files {
			fmt.Fprintf(&s, "M 100644 inline %s\ndata %d\n%s\n", path, len(data), data)
		}
		fmt.Fprintf(&s, "\nget-mark :%d\n", i+1)
	}
	return strings.Fields(p.git(s.String(), "fast-import", "--quiet", "--force"))
}

// unrelated is the edit that hides a reversal.
const unrelated = "\nunrelatedTotal = unrelatedPrice * unrelatedCount\nunrelatedReport(unrelatedTotal)\nunrelatedFlush()\n"

// reverse takes a whole fix out of a later commit, if git can do so with no
// conflict. It also adds lines to one of the fix's files, and adds a new file.
func (p *project) reverse(fix *git.Commit, base string) (draft, bool) {
	patch, err := p.Run(context.Background(), "diff-tree", "-p", "-M", "--binary", fix.Parent(), fix.ID)
	p.must(err)
	p.git("", "read-tree", base)
	if _, err := p.Input(context.Background(), bytes.NewReader(patch), "apply", "--cached", "--reverse"); err != nil {
		return draft{}, false
	}
	d := draft{"refactor: tidy up", p.git("", "write-tree"), []string{p.marked[base]}, map[string]string{"unrelated.src": unrelated}}
	if edits := p.guarded(fix); len(edits) > 0 {
		path := edits[0].OldPath
		blobs, err := p.objects.Read(1<<30, d.tree+":"+path)
		if p.must(err); blobs[0].ID != "" {
			d.files[path] = string(blobs[0].Data) + unrelated
		}
	}
	return d, true
}

// later maps each commit to the one that came n commits after it on the main line, if any did.
func (p *project) later(n int) map[string]string {
	var line []string
	for c := p.commits[len(p.commits)-1]; c != nil; c = p.byID[c.Parent()] {
		line = append(line, c.ID)
	}
	slices.Reverse(line)
	later := map[string]string{}
	for i := 0; i+n < len(line); i++ {
		for queue := []string{line[i]}; len(queue) > 0; queue = queue[1:] {
			if id := queue[0]; later[id] == "" {
				later[id], queue = line[i+n], append(queue, p.byID[id].Parents...)
			}
		}
	}
	return later
}
