// Package demo walks through errlog's main job in a temporary repository, with
// real git and the real hook.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

// Step is one command, and what came of it.
type Step struct {
	Say     string `json:"say,omitempty"`
	Command string `json:"command"`
	Output  string `json:"output"`
	Refused bool   `json:"refused"`
}

// Run plays the demo, and fails if the gate does not do as the story says.
func Run(ctx context.Context, show func(Step)) (steps []Step, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find errlog's own program: %w", err)
	}
	dir, err := os.MkdirTemp("", "errlog-demo")
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for the demo: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	repo, err := git.Scratch(ctx, dir)
	if err != nil {
		return nil, err
	}
	// The hook must find this very program, and none of the user's settings.
	repo.Env = append(repo.Env, "PATH="+filepath.Dir(self)+string(os.PathListSeparator)+os.Getenv("PATH"))
	_, noGo := exec.LookPath("go")
	for _, s := range story(noGo == nil) {
		for name, content := range s.files {
			if err := safefile.Dir(dir).Cache(name, []byte(content)); err != nil {
				return nil, err
			}
		}
		step, err := play(ctx, repo, self, s)
		if err != nil {
			return nil, err
		}
		if !s.hidden {
			steps = append(steps, step)
			show(step)
		}
	}
	return steps, nil
}

func play(ctx context.Context, repo git.Repo, self string, s scene) (Step, error) {
	step := Step{Say: s.say, Command: text.ShellJoin(s.run)}
	var out []byte
	var err error
	if s.run[0] == "git" {
		out, err = repo.Run(ctx, s.run[1:]...)
	} else {
		cmd := exec.CommandContext(ctx, self, s.run[1:]...)
		cmd.Dir, cmd.Env = repo.Dir, repo.Environ()
		out, err = cmd.CombinedOutput()
	}
	step.Output = string(out)
	if refusal, ok := errors.AsType[*git.Error](err); ok && s.refusal != "" && strings.Contains(refusal.Stderr, s.refusal) {
		step.Output, step.Refused = refusal.Stderr, true
		return step, nil
	}
	if err == nil && s.refusal != "" {
		err = errors.New("the gate let it through")
	}
	if err != nil {
		return step, fmt.Errorf("%s: %w\n%s", step.Command, err, out)
	}
	return step, nil
}
