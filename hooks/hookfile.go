package hooks

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/sys/changeset"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/templates"
)

// hookFile is what stands at a path in the hooks folder.
type hookFile struct {
	path         string
	data         []byte
	exists, runs bool
}

func readHook(path string) hookFile {
	f := hookFile{path: path, exists: exists(path)}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		f.data, _ = changeset.Head(path) // a step on an unreadable file fails with the cause
		f.runs = info.Mode()&0o100 != 0 || runtime.GOOS == "windows"
	}
	return f
}

func (f hookFile) has(words ...string) bool {
	script := string(f.data)
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(script, w) })
}

func (f hookFile) isShim() bool { return f.has(templates.ShimMark) }

// readsItsName reports whether a hook may choose its job by its file name, as
// dispatchers do, and so would go wrong under another.
func (f hookFile) readsItsName() bool {
	return f.has("basename", "${0#", "$0.", "${0}.", `$0".`, "${0:t", "argv[", "$PROGRAM_NAME", "__file__", "husky.sh", "\x00")
}

// replacedTool names the tool that errlog replaces, if the hook is all that tool's.
func (f hookFile) replacedTool() string {
	if f.has("# Agent Error Log commit-msg hook", "scaffolded by check_errors.py") {
		return "agent-error-log"
	}
	rest, err := block.Hash("grepathy").Remove(string(f.data))
	if err == nil && rest != string(f.data) && strings.TrimSpace(strings.TrimPrefix(rest, "#!/bin/sh")) == "" {
		return "grepathy"
	}
	return ""
}

func (f hookFile) step() changeset.Step {
	return changeset.Step{Dir: safefile.Dir(filepath.Dir(f.path)), Name: filepath.Base(f.path), Old: f.data}
}
