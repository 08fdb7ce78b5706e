//go:build bench && unix

package main

// This file makes fixtures of a real repository's history, whose cost generated ones hide.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// clone is a real repository, which is only read.
type clone struct {
	dir     string
	commits []*git.Commit // parents first
	// fixes are those that errlog takes for past fixes, and logged is those of them whose subject says "fix".
	fixes, logged []*git.Commit
	file          string      // the source file with most logged fixes
	probe         *git.Commit // the last of those
}

// clones are the repositories that -clone has named.
var clones []*clone

func addClone(dir string) (err error) {
	c := &clone{}
	c.dir, err = filepath.Abs(dir)
	if err != nil {
		return err
	}
	ctx, repo := context.Background(), git.Repo{Dir: c.dir}
	c.commits, err = repo.Commits(ctx, []string{"HEAD"}, "--topo-order", "--reverse")
	if err != nil {
		return err
	}
	for _, commit := range c.commits {
		if m := gate.ParseMessage(commit.Message); len(commit.Parents) == 1 && gate.LinkOf(commit.ID, m).Past {
			c.fixes = append(c.fixes, commit)
		}
	}
	listed, err := repo.Run(ctx, "ls-tree", "-rz", "--name-only", "HEAD")
	if err := errors.Join(err, repo.FillChanges(ctx, c.fixes)); err != nil {
		return err
	}
	policy, fixed := gate.NewPolicy(gate.DefaultSettings()), map[string]int{}
	for _, path := range git.Fields(listed) {
		if policy.IsCode(path) && undo.Guards(path) && text.Among(filepath.Ext(path), ".c .cc .cpp .go .java .js .ts .py .rb .rs .php .cs") {
			fixed[path] = 1
		}
	}
	for _, fix := range c.fixes {
		if !strings.Contains(strings.ToLower(gate.ParseMessage(fix.Message).Subject), "fix") {
			continue
		}
		c.logged = append(c.logged, fix)
		for _, change := range fix.Changes {
			if fixed[change.Path] > 0 && len(fix.Changes) <= 10 {
				fixed[change.Path]++
				if fixed[change.Path] >= fixed[c.file] {
					c.file, c.probe = change.Path, fix
				}
			}
		}
	}
	if c.probe == nil {
		return fmt.Errorf("%s has no fix to a source file that is still there", dir)
	}
	clones = append(clones, c)
	return nil
}

// cloneLayouts gives each clone two fixtures: one as errlog init leaves it, and one with its fixes logged and marked.
func cloneLayouts() (list []layout) {
	for _, c := range clones {
		name := strings.TrimSuffix(filepath.Base(c.dir), ".git")
		title := fmt.Sprintf("%s at %.8s, with %s commits", name, c.commits[len(c.commits)-1].ID, grouped(len(c.commits)))
		list = append(list,
			layout{name: name + "-past", title: fmt.Sprintf("%s, %s past fixes and no entry; the file is %s", title, grouped(len(c.fixes)), c.file),
				sizes: []int{len(c.commits)}, copy: c.copyAsItIs, trials: c.pastTrials},
			layout{name: name + "-logged", title: fmt.Sprintf("%s, and %s fixes logged and marked", title, grouped(len(c.logged))),
				sizes: []int{len(c.commits)}, copy: c.copyLogged, trials: c.loggedTrials})
	}
	return list
}

// areaOf is the start of a fix's subject, made unique and fit for a marker.
func areaOf(fix *git.Commit) string {
	words := strings.Fields(entry.Key(secret.Redact(gate.ParseMessage(fix.Message).Subject)))
	return strings.Join(append(words[:min(len(words), 6)], "n"+fix.ID[:7]), " ")
}

func (c *clone) borrowObjects(r *repo) {
	r.write(".git/objects/info/alternates", r.git("-C", c.dir, "rev-parse", "--path-format=absolute", "--git-path", "objects")+"\n")
}

func (c *clone) copyAsItIs(r *repo) {
	c.borrowObjects(r)
	r.git("update-ref", "HEAD", c.commits[len(c.commits)-1].ID)
	c.finish(r)
}

// copyLogged writes the history again, with the whole log in every commit and a marker in each logged fix's subject.
func (c *clone) copyLogged(r *repo) {
	c.borrowObjects(r)
	var log, stream bytes.Buffer
	markers := map[string]string{}
	for i, fix := range c.logged {
		v := entry.Values{Date: fix.Day(), Area: areaOf(fix), Error: "report " + fix.ID[:8], Cause: "mistake " + fix.ID[8:16], Fix: "mended", Status: entry.Fixed}
		// Every other entry is found only through its commit.
		for _, change := range fix.Changes[:min(len(fix.Changes), 3*(i%2))] {
			v.Files = append(v.Files, strings.ReplaceAll(change.Path, ",", "?"))
		}
		log.WriteString(v.Format("\n") + "\n")
		markers[fix.ID] = " (AREA: " + v.Area + ")"
	}
	logID := r.feed(&log, "git", "hash-object", "-w", "--stdin")
	settingsID := r.feed(strings.NewReader("[gate]\nscope = \"fix-subjects\"\n"), "git", "hash-object", "-w", "--stdin")
	trees := strings.Fields(r.git("log", "--topo-order", "--reverse", "--format=%T", c.commits[len(c.commits)-1].ID))
	if r.err != nil {
		return
	}
	marks := map[string]int{}
	for i, commit := range c.commits {
		marks[commit.ID] = i + 1
		subject, body, _ := strings.Cut(strings.TrimSpace(commit.Message), "\n")
		message := subject + markers[commit.ID] + "\n" + body + "\n"
		fmt.Fprintf(&stream, "reset refs/heads/main\ncommit refs/heads/main\nmark :%d\ncommitter Test <test@example.com> %d +0000\ndata %d\n%s\n",
			i+1, commit.Time, len(message), message)
		for n, parent := range commit.Parents {
			fmt.Fprintf(&stream, "%s :%d\n", []string{"from", "merge"}[min(n, 1)], marks[parent])
		}
		fmt.Fprintf(&stream, "M 040000 %s \"\"\nM 100644 %s %s\nM 100644 %s %s\n\n", trees[i], logID, logFile, settingsID, gate.SettingsFile)
	}
	r.feed(&stream, "git", "fast-import", "--quiet", "--force")
	c.finish(r)
}

// finish takes up errlog, makes five commits to the much-fixed file, merges a branch that changes it, and stages a fix to it.
func (c *clone) finish(r *repo) {
	commit := func(message string) {
		r.git("add", "-A")
		r.git("commit", "-q", "--no-verify", "-m", message)
	}
	insert := func(part int) {
		lines := strings.SplitAfter(r.read(c.file), "\n")
		r.write(c.file, strings.Join(slices.Insert(lines, len(lines)*part/10, fmt.Sprintf("  count_visits(%d);\n", part)), ""))
	}
	r.git("reset", "-q", "--hard")
	r.git("tag", "real")
	r.install()
	commit("chore: take up errlog")
	r.git("switch", "-qc", "side")
	insert(8)
	commit("feat: count on the side")
	r.git("switch", "-q", "main")
	for part := range 5 {
		insert(1 + part)
		commit("feat: count visits")
	}
	r.git("tag", "merged", r.git("commit-tree", "-p", "main", "-p", "side", "-m", "Merge branch 'side'", r.git("merge-tree", "--write-tree", "main", "side")))
	r.git("update-ref", headRef, "HEAD")
	r.do("errlog", "add", "--area", stagedArea, "--error", probeError, "--cause", probeCause, "--file", c.file)
	insert(9)
	r.git("add", "-A")
}
