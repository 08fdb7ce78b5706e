//go:build runners

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRunners runs errlog prove with the real test runners, which .ci/run installs.
func TestRunners(t *testing.T) {
	modules := os.Getenv("ERRLOG_NODE_MODULES")
	if modules == "" {
		t.Fatal("ERRLOG_NODE_MODULES names no folder with Jest and Vitest; run .ci/run runners")
	}
	// npminstall gives the script's project those packages.
	scriptCommands["npminstall"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(os.Mkdir(ts.MkAbs("node_modules"), 0o777))
		for _, name := range []string{".bin", "jest", "vitest"} {
			ts.Check(os.Symlink(filepath.Join(modules, name), ts.MkAbs("node_modules/"+name)))
		}
	}
	var path []string
	for _, name := range []string{"pytest", "node"} {
		program, err := exec.LookPath(name)
		if err != nil {
			t.Fatalf("%v; run .ci/run runners", err)
		}
		path = append(path, filepath.Dir(program))
	}
	// Rustup's own cargo needs the real home folder, and the toolchain's does not.
	sysroot, err := exec.Command("rustc", "--print", "sysroot").Output()
	if err != nil {
		t.Fatalf("rustc: %v; run .ci/run runners", err)
	}
	runScripts(t, "testdata/runners", append([]string{filepath.Join(strings.TrimSpace(string(sysroot)), "bin")}, path...)...)
}
