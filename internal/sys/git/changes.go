package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Change is one changed path. The paths differ in a rename. An id is empty
// where that side is absent, or is no regular file.
type Change struct {
	OldPath, Path string
	OldID, ID     string
	// If the path is a submodule that moves, these are its commits.
	OldSubmodule, Submodule string
}

// rawDiff pins every option that a personal setting could move.
var rawDiff = []string{"-r", "-z", "--raw", "--no-abbrev", "-M", "-l1000", "--ignore-submodules=none"}

const submoduleMode = "160000"

func isFile(mode string) bool {
	m, err := filemode.New(mode)
	return err == nil && (m.IsRegular() || m == filemode.Executable)
}

// IsZero reports whether an id is git's way to say that there is none.
func IsZero(id string) bool { return strings.Trim(id, "0") == "" }

// Staged lists what the next commit changes. Git takes the index from
// GIT_INDEX_FILE, as it must under commit -a.
func (r Repo) Staged(ctx context.Context) ([]Change, error) { return r.StagedSince(ctx, "HEAD") }

// StagedSince is Staged against any commit. With none given, every file is new.
func (r Repo) StagedSince(ctx context.Context, commit string) ([]Change, error) {
	return r.diffIndex(ctx, commit, "--cached", "--ita-invisible-in-index")
}

// Uncommitted lists what may differ between HEAD and the tracked files on disk.
// The id of a file's new contents may be all zeros.
func (r Repo) Uncommitted(ctx context.Context) ([]Change, error) { return r.diffIndex(ctx, "HEAD") }

func (r Repo) diffIndex(ctx context.Context, commit string, options ...string) ([]Change, error) {
	var changes []Change
	against := func(tree string) error {
		args := append(append(append([]string{"diff-index"}, rawDiff...), options...), tree, "--")
		return r.Stream(ctx, nil, func(out *bufio.Reader) error {
			return readRaw(out, func(string) {}, func(c Change) { changes = append(changes, c) })
		}, args...)
	}
	if commit != "" {
		err := against(commit)
		if err == nil {
			return changes, nil
		}
		if _, missing := r.Run(ctx, "rev-parse", "-q", "--verify", commit); !Exited(missing, 1) {
			return nil, err
		}
	}
	empty, err := r.Line(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}
	err = against(empty)
	return changes, err
}

// FillChanges sets what each commit changes from its first parent, with one process.
func (r Repo) FillChanges(ctx context.Context, commits []*Commit, options ...string) error {
	if len(commits) == 0 {
		return nil
	}
	var request strings.Builder
	byID := make(map[string]*Commit, len(commits))
	for _, c := range commits {
		byID[c.ID] = c
		request.WriteString(strings.TrimSpace(c.ID+" "+c.Parent()) + "\n")
	}
	return r.Stream(ctx, strings.NewReader(request.String()), func(out *bufio.Reader) error {
		current := &Commit{}
		return readRaw(out, func(id string) { current = byID[id] }, func(c Change) { current.Changes = append(current.Changes, c) })
	}, slices.Concat([]string{"diff-tree", "--stdin", "--root"}, rawDiff, options)...)
}

// readRaw reads records of ":oldmode mode oldid id status", each followed by its
// paths. Anything else is the id of the commit that the next records are of.
func readRaw(out *bufio.Reader, commit func(id string), change func(Change)) error {
	field := func() (string, error) {
		s, err := out.ReadString(0)
		return strings.TrimSuffix(s, "\x00"), err
	}
	for {
		head, err := field()
		if errors.Is(err, io.EOF) && head == "" {
			return nil
		} else if err != nil {
			return err
		}
		if !strings.HasPrefix(head, ":") {
			commit(strings.TrimSpace(head))
			continue
		}
		words := strings.Fields(head[1:])
		if len(words) != 5 {
			return fmt.Errorf("git gave an unexpected change: %q", head)
		}
		var c Change
		c.OldPath, err = field()
		if c.Path = c.OldPath; err == nil && words[4][0] == 'R' {
			c.Path, err = field()
		}
		if err != nil {
			return err
		}
		if isFile(words[0]) {
			c.OldID = words[2]
		}
		if isFile(words[1]) {
			c.ID = words[3]
		}
		if words[0] == submoduleMode && words[1] == submoduleMode && !IsZero(words[3]) {
			c.OldSubmodule, c.Submodule = words[2], words[3]
		}
		change(c)
	}
}

// Untracked lists the new files that git does not ignore.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return Fields(out), err
}

// Ignores reports whether a path is ignored and not tracked.
func (r Repo) Ignores(ctx context.Context, path string) (bool, error) {
	_, err := r.Run(ctx, "check-ignore", "-q", "--", "./"+path)
	if Exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// Settings returns git's settings whose names, in lower case, match a regular expression.
func (r Repo) Settings(ctx context.Context, pattern string, options ...string) (map[string]string, error) {
	out, err := r.Run(ctx, append(append([]string{"config"}, options...), "-z", "--get-regexp", pattern)...)
	if err != nil && !Exited(err, 1) {
		return nil, err
	}
	values := map[string]string{}
	for _, record := range Fields(out) {
		name, value, _ := strings.Cut(record, "\n")
		values[name] = value
	}
	return values, nil
}
