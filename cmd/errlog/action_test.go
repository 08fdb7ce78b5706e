package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The action's steps run in the caller's job, whose later steps see what they
// write to GITHUB_ENV and GITHUB_PATH, and what they leave in Go's own folders.
func TestTheActionLeavesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it runs the step with bash")
	}
	data, err := os.ReadFile("../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	var action struct {
		Runs struct{ Steps []struct{ Uses, Run string } }
	}
	if err := yaml.Unmarshal(data, &action); err != nil {
		t.Fatal(err)
	}
	for _, step := range action.Runs.Steps {
		if step.Uses != "" || strings.Contains(step.Run, "GITHUB_ENV") || strings.Contains(step.Run, "GITHUB_PATH") {
			t.Errorf("this step can change the caller's: %+v", step)
		}
	}

	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\necho $GOTOOLCHAIN $GOMODCACHE $GOOS\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", action.Runs.Steps[0].Run)
	build.Env = []string{"PATH=" + dir, "RUNNER_TEMP=/temp", "GOTOOLCHAIN=local", "GOOS=js"}
	if out, err := build.CombinedOutput(); err != nil || string(out) != "auto /temp/errlog-go/mod\n" {
		t.Errorf("go ran with %q, %v", out, err)
	}
}
