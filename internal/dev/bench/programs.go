//go:build bench && unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const module = "github.com/errlog-dev/errlog"

// scriptedModel stands in for the distiller's program, so no model is ever called.
const scriptedModel = `#!/bin/sh
cat >/dev/null
printf '%s\n' '{"type":"result","subtype":"success","is_error":false,"result":"{\"intent\":\"Keep exports whole.\",\"decisions\":[{\"title\":\"` + distilledTitle + `\",\"status\":\"discussed\",\"touches\":[\"` + probeFile + `\"],\"body\":\"A whole ledger does not fit in memory.\"}]}"}'
`

const distilledTitle = "Stream the ledger page by page"

func (b *bench) bin(name string) string { return filepath.Join(b.dir, "bin", name) }

// findGit also sets the PATH that the cases run with.
func (b *bench) findGit() error {
	git := exec.Command("git", "--exec-path")
	core, err := git.Output()
	if err != nil {
		return fmt.Errorf("cannot run git: %w", err)
	}
	b.git, b.gitCore = git.Path, strings.TrimSpace(string(core))
	b.path = strings.Join([]string{b.bin(""), filepath.Dir(b.git), "/usr/bin", "/bin"}, ":")
	return nil
}

// install fills the folder that comes first on that PATH.
func (b *bench) install() error {
	packages := []string{module + "/internal/dev/bench/bare", module + "/internal/dev/bench/stopwatch"}
	if b.errlog == "" {
		packages = append(packages, module+"/cmd/errlog")
	} else if err := copyFile(b.errlog, b.bin("errlog")); err != nil {
		return err
	}
	built := b.bin("built") + string(filepath.Separator)
	build := exec.Command("go", append([]string{"build", "-tags=bench", "-trimpath", "-ldflags=-s -w", "-o", built}, packages...)...)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	// A file as the linker leaves it in memory starts a millisecond slower than a copy, which is what an archive gives.
	for _, name := range packages {
		if err := copyFile(built+filepath.Base(name), b.bin(filepath.Base(name))); err != nil {
			return err
		}
	}
	return os.WriteFile(b.bin("claude"), []byte(scriptedModel), 0o755)
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	_ = os.Remove(to) // or it would keep the pages of the file that was there
	return os.WriteFile(to, data, 0o755)
}

// peers are the paths of the tools that errlog is compared with. Any may be empty.
type peers struct {
	errorLog, python  string
	grepathy, blocker string
	node, pack        string
}

func (p peers) check() error {
	switch {
	case p.errorLog != "" && p.python == "":
		return errors.New("-agent-error-log needs -python")
	case p.grepathy+p.blocker != "" && p.node == "":
		return errors.New("-grepathy and -block-no-verify need -node")
	case p.grepathy != "" && p.pack == "":
		return errors.New("-grepathy needs -pack")
	}
	for _, path := range []string{p.errorLog, p.grepathy, p.blocker, p.pack} {
		if _, err := os.Stat(path); path != "" && err != nil {
			return err
		}
	}
	for _, path := range []string{p.python, p.node} {
		data, err := os.ReadFile(path)
		if path != "" && err != nil {
			return err
		}
		if bytes.HasPrefix(data, []byte("#!")) {
			return fmt.Errorf("%s is a script, whose time would count against the peer; name the binary that it starts", path)
		}
	}
	return nil
}

// copyErrorLog puts agent-error-log's scripts beside the log, where they look for it.
func (p peers) copyErrorLog(r *repo) {
	names := []string{"check_errors.py", "start.py", "git-commitmsg-hook.sh"}
	for _, name := range names {
		r.keep(copyFile(filepath.Join(p.errorLog, name), r.file(name)))
	}
	r.write(".git/info/exclude", "/"+strings.Join(names, "\n/")+"\n__pycache__\n")
}
