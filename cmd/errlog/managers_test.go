//go:build managers

package main

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// TestManagers runs errlog with other people's programs, which .ci/run installs.
func TestManagers(t *testing.T) {
	var path []string
	for _, name := range []string{"husky", "node", "lefthook", "pre-commit", "actionlint", "zsh", "fish", "git-lfs", "prek", "simple-git-hooks", "prettier"} {
		program, err := exec.LookPath(name)
		if err != nil {
			t.Fatalf("%v; run .ci/run managers", err)
		}
		path = append(path, filepath.Dir(program))
	}
	runScripts(t, "testdata/managers", path...)
}
