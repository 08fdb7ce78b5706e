//go:build bench && unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/project"
)

const (
	// edition is raised when the fixtures change, so that kept ones are made again.
	edition  = "1"
	logFile  = "errors.txt"
	cacheDir = project.CacheDir
	stateDir = ".git/errlog"
	// These refs hold what restore goes back to.
	headRef   = "refs/bench/head"
	stagedRef = "refs/bench/staged"
)

// repo is a fixture: a git repository with errlog installed, and a home folder.
type repo struct {
	layout
	b    *bench
	size int
}

func (b *bench) repo(name string, size int) *repo {
	r := &repo{layout: layouts()[slices.Index(layoutNames(), name)], b: b, size: size}
	if b.repos[r.id()] == nil {
		b.repos[r.id()] = r
	}
	return b.repos[r.id()]
}

func (r *repo) id() string { return fmt.Sprintf("%s/%d", r.name, r.size) }

// file is a path in the work tree. The home folder is beside it.
func (r *repo) file(name string) string {
	return filepath.Join(r.b.dir, fmt.Sprintf("%s-%d", r.name, r.size), "repo", name)
}

func (r *repo) environ() []string {
	return append(testenv.GitVars(r.file("../home")), "PATH="+r.b.path, "LC_ALL=C.UTF-8")
}

func (r *repo) write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(r.file(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(r.file(name), []byte(content), 0o644)
}

// prepare readies every fixture of a plan before anything is timed.
func prepare(plan []trial) error {
	var repos []*repo
	for _, t := range plan {
		for _, r := range append([]rival{{command: t.command}}, t.rivals...) {
			if !r.absent && !slices.Contains(repos, r.in) {
				repos = append(repos, r.in)
			}
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, r := range repos {
		group.Go(func() error {
			if err := r.open(); err != nil {
				return fmt.Errorf("fixture %s: %w", r.id(), err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// Git and errlog read a file again while it is too new for its time to be trusted.
	for _, r := range repos {
		if info, err := os.Stat(r.file("../changed")); err == nil {
			time.Sleep(time.Until(info.ModTime().Add(2100 * time.Millisecond)))
		}
		if err := r.do([]string{"git", "update-index", "-q", "--refresh"}); err != nil {
			return err
		}
	}
	// Neither the disk nor this process should still be busy with the fixtures.
	syscall.Sync()
	debug.FreeOSMemory()
	return nil
}

func (r *repo) open() error {
	want := edition + " " + r.file("")
	if r.name == "pack" {
		want += " " + r.b.peers.pack
	}
	if made, _ := os.ReadFile(r.file("../edition")); string(made) != want {
		fmt.Fprintln(os.Stderr, "making", r.id())
		if err := r.create(); err != nil {
			return err
		}
		if err := r.write("../edition", want); err != nil {
			return err
		}
	}
	if r.b.peers.errorLog != "" {
		if err := r.b.peers.copyErrorLog(r); err != nil {
			return err
		}
	}
	// A kept fixture has another build's hooks, and perhaps an interrupted run's changes.
	if err := os.RemoveAll(r.file(cacheDir + "/sessions")); err != nil {
		return err
	}
	if err := r.do(r.initArgs()); err != nil {
		return err
	}
	return r.reset()
}

func (r *repo) initArgs() []string {
	if r.name == "split" {
		return []string{"errlog", "init", "--no-tests", "--split"}
	}
	return []string{"errlog", "init", "--no-tests"}
}

// restore undoes what a command wrote.
func (r *repo) restore() error {
	if err := r.reset(); err != nil {
		return err
	}
	return r.write("../changed", "")
}

func (r *repo) reset() error {
	err := r.do(
		[]string{"git", "update-ref", "HEAD", headRef},
		[]string{"git", "read-tree", "--reset", "-u", stagedRef},
		[]string{"git", "clean", "-fdq"})
	if err != nil || r.setup == nil {
		return err
	}
	if err := os.RemoveAll(r.file(stateDir)); err != nil {
		return err
	}
	return r.do(r.setup...)
}

func (r *repo) create() error {
	if err := os.RemoveAll(r.file("..")); err != nil {
		return err
	}
	if err := r.write("../home/.gitconfig", "[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n"); err != nil {
		return err
	}
	if err := os.MkdirAll(r.file(""), 0o755); err != nil {
		return err
	}
	if err := r.do(append([][]string{{"git", "init", "-q", "-b", "main"}, r.initArgs()}, r.setup...)...); err != nil {
		return err
	}
	h := &history{w: newWriter(1), files: map[string]string{}, commits: 50}
	installed, err := r.output(nil, "git", "ls-files", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for _, name := range strings.Fields(installed) {
		data, err := os.ReadFile(r.file(name))
		if err != nil {
			return err
		}
		h.files[name] = string(data)
	}
	h.files["notes.txt"] += "\nSESSION NOTE (2025-12-30): exports\n" + h.w.several("{remark}", "\n", 8) + "\n"
	h.addSources()
	if err := r.fill(r, h); err != nil {
		return err
	}
	if err := h.importInto(r); err != nil {
		return err
	}
	if err := r.do([]string{"git", "reset", "-q", "--hard"}, []string{"git", "update-ref", headRef, "HEAD"}); err != nil {
		return err
	}
	if r.staged {
		if err := r.stageFix(h); err != nil {
			return err
		}
	}
	// Git, too, writes the trees before it runs the commit-msg hook.
	tree, err := r.output(nil, "git", "write-tree")
	if err != nil {
		return err
	}
	if err := r.do([]string{"git", "update-ref", stagedRef, tree}); err != nil {
		return err
	}
	return r.write("../changed", "")
}

// stageFix stages a new entry and a change to one code file.
func (r *repo) stageFix(h *history) error {
	e := typed(entry.Values{
		Date: dateOf(1, 1).Format(time.DateOnly), Area: stagedArea, Error: "the statement and the ledger differ on three-line invoices",
		Cause: "each line is rounded before the sum", Fix: "round once, after summing", Status: "OPEN", Files: []string{probeFile},
	})
	name, log := logFile, withEntries(h.files[logFile], e)
	if r.name == "split" {
		name, log = e.path(), e.text
	}
	if err := r.write(name, log); err != nil {
		return err
	}
	if err := r.write(probeFile, h.changed(probeFile)); err != nil {
		return err
	}
	return r.do([]string{"git", "add", name, probeFile})
}
