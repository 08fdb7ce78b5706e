//go:build bench && unix

package main

import (
	"cmp"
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
// Its untimed steps return no error. The first failure is kept, no program
// is run after it, and takeErr hands it over.
type repo struct {
	layout
	b    *bench
	size int
	err  error
}

// keep notes a step's error, unless an earlier step has failed.
func (r *repo) keep(err error) { r.err = cmp.Or(r.err, err) }

// takeErr returns the first failure since the last call.
func (r *repo) takeErr() error {
	err := r.err
	r.err = nil
	return err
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

func (r *repo) write(name, content string) {
	r.keep(os.MkdirAll(filepath.Dir(r.file(name)), 0o755))
	r.keep(os.WriteFile(r.file(name), []byte(content), 0o644))
}

func (r *repo) read(name string) string {
	data, err := os.ReadFile(r.file(name))
	r.keep(err)
	return string(data)
}

func (r *repo) remove(name string) { r.keep(os.RemoveAll(r.file(name))) }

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
			r.open()
			if err := r.takeErr(); err != nil {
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
		r.git("update-index", "-q", "--refresh")
		if err := r.takeErr(); err != nil {
			return err
		}
	}
	// Neither the disk nor this process should still be busy with the fixtures.
	syscall.Sync()
	debug.FreeOSMemory()
	return nil
}

func (r *repo) open() {
	want := edition + " " + r.file("")
	if r.name == "pack" {
		want += " " + r.b.peers.pack
	}
	if made, _ := os.ReadFile(r.file("../edition")); string(made) != want {
		fmt.Fprintln(os.Stderr, "making", r.id())
		r.create()
		if r.err != nil {
			return
		}
		r.write("../edition", want)
	}
	if r.b.peers.errorLog != "" {
		r.b.peers.copyErrorLog(r)
	}
	// A kept fixture has another build's hooks, and perhaps an interrupted run's changes.
	r.remove(cacheDir + "/sessions")
	r.install()
	r.reset()
}

func (r *repo) install() {
	r.do("errlog", "init", "--no-tests", fmt.Sprint("--split=", r.name == "split"))
}

// restore undoes what a command wrote.
func (r *repo) restore() {
	r.reset()
	r.write("../changed", "")
}

func (r *repo) reset() {
	r.git("update-ref", "HEAD", headRef)
	r.git("read-tree", "--reset", "-u", stagedRef)
	r.git("clean", "-fdq")
	if r.setup != nil {
		r.remove(stateDir)
		r.runSetup()
	}
}

func (r *repo) runSetup() {
	for _, argv := range r.setup {
		r.do(argv...)
	}
}

func (r *repo) create() {
	r.remove("..")
	r.write("../home/.gitconfig", "[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n")
	r.keep(os.MkdirAll(r.file(""), 0o755))
	r.git("init", "-q", "-b", "main")
	if r.copy != nil {
		r.copy(r)
	} else {
		r.generate()
	}
	// Git, too, writes the trees before it runs the commit-msg hook.
	r.git("update-ref", stagedRef, r.git("write-tree"))
	r.write("../changed", "")
}

func (r *repo) generate() {
	r.install()
	r.runSetup()

	h := &history{w: newWriter(1), files: map[string]string{}, commits: 50}
	for name := range strings.FieldsSeq(r.git("ls-files", "--others", "--exclude-standard")) {
		h.files[name] = r.read(name)
	}
	h.files["notes.txt"] += "\nSESSION NOTE (2025-12-30): exports\n" + h.w.several("{remark}", "\n", 8) + "\n"
	h.addSources()
	r.fill(r, h)
	h.importInto(r)
	r.git("reset", "-q", "--hard")
	r.git("update-ref", headRef, "HEAD")
	if r.staged {
		r.stageFix(h)
	}
}

// stageFix stages a new entry and a change to one code file.
func (r *repo) stageFix(h *history) {
	e := typed(entry.Values{
		Date: dateOf(1, 1).Format(time.DateOnly), Area: stagedArea, Error: "the statement and the ledger differ on three-line invoices",
		Cause: "each line is rounded before the sum", Fix: "round once, after summing", Status: "OPEN", Files: []string{probeFile},
	})
	name, log := logFile, withEntries(h.files[logFile], e)
	if r.name == "split" {
		name, log = e.path(), e.text
	}
	r.write(name, log)
	r.write(probeFile, h.changed(probeFile))
	r.git("add", name, probeFile)
}
