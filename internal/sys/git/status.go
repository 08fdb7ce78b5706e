package git

import (
	"context"
)

// State is how a file differs, in the letters of git status.
type State struct {
	Index, Tree byte
	Path        string
}

// Staged reports whether the index has a change to the file.
func (s State) Staged() bool { return s.Index != ' ' && s.Index != '?' }

// Status lists the files that differ from HEAD, new ones included: all, or those at and under paths.
func (r Repo) Status(ctx context.Context, paths ...string) ([]State, error) {
	args := []string{"status", "--porcelain=v1", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty", "--"}
	out, err := r.Run(ctx, append(args, paths...)...)
	if err != nil {
		return nil, err
	}
	var states []State
	for _, record := range Fields(out) {
		states = append(states, State{record[0], record[1], record[3:]})
	}
	return states, nil
}

// Changed lists the files that differ from HEAD and still exist: those with
// staged changes, and those with others, new files included.
func (r Repo) Changed(ctx context.Context) (staged, unstaged []string, err error) {
	states, err := r.Status(ctx)
	for _, s := range states {
		if s.Index == 'D' || s.Tree == 'D' {
			continue
		}
		if s.Staged() {
			staged = append(staged, s.Path)
		}
		if s.Tree != ' ' {
			unstaged = append(unstaged, s.Path)
		}
	}
	return staged, unstaged, err
}
