package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Worktree is one of a repository's work trees.
type Worktree struct {
	Root   string
	Branch string // empty when HEAD is detached
}

// Worktrees lists the work trees, with those whose folder has gone.
func (r Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	// -z came only with git 2.36.
	out, err := r.Line(ctx, "worktree", "list", "--porcelain")
	var trees []Worktree
	for line := range strings.SplitSeq(out, "\n") {
		if root, ok := strings.CutPrefix(line, "worktree "); ok {
			trees = append(trees, Worktree{Root: filepath.FromSlash(root)})
		} else if branch, ok := strings.CutPrefix(line, "branch refs/heads/"); ok && len(trees) > 0 {
			trees[len(trees)-1].Branch = branch
		} else if line == "bare" && len(trees) > 0 {
			trees = trees[:len(trees)-1]
		}
	}
	return trees, err
}

// In returns the repository as seen from one of its work trees. A hook's
// variables would otherwise keep git in the tree that ran the hook.
func (r Repo) In(root string) Repo {
	if root == r.Dir {
		return Repo{Dir: root, Env: []string{"GIT_INDEX_FILE"}}
	}
	return Repo{Dir: root, Env: []string{"GIT_INDEX_FILE", "GIT_DIR", "GIT_WORK_TREE"}}
}

// OnBranch returns the branch that is checked out, or "" when HEAD is detached.
func (r Repo) OnBranch(ctx context.Context) string {
	ref, _ := r.Line(ctx, "symbolic-ref", "-q", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/")
}

// Underway names the operation that the work tree is in the middle of, or returns "".
func (r Repo) Underway(ctx context.Context) (string, error) {
	dir, _ := r.Folders()
	for _, sign := range [...][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"sequencer", "cherry-pick or revert"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Lstat(filepath.Join(dir, sign[0])); err == nil {
			return sign[1], nil
		}
	}
	// These two are not files under reftable.
	for _, ref := range [...]string{"CHERRY_PICK_HEAD", "REVERT_HEAD"} {
		if id, err := r.Resolve(ctx, ref); err != nil {
			return "", err
		} else if id != "" {
			return "cherry-pick or revert", nil
		}
	}
	return "", nil
}

// Checkout is a move of HEAD to a branch.
type Checkout struct {
	Time   time.Time
	Branch string
}

// Checkouts lists, newest first, the reflog's moves to branches that still exist.
func (r Repo) Checkouts(ctx context.Context) []Checkout {
	// Without a reflog there are none.
	log, _ := r.Line(ctx, "log", "--no-show-signature", "-g", "--date=unix", "--format=%gd %gs", "HEAD", "--")
	heads, _ := r.Refs(ctx, "refs/heads")
	var moves []Checkout
	for line := range strings.SplitSeq(log, "\n") {
		stamp, move, ok := strings.Cut(strings.TrimPrefix(line, "HEAD@{"), "} checkout: moving from ")
		seconds, err := strconv.ParseInt(stamp, 10, 64)
		_, branch, _ := strings.Cut(move, " to ")
		if ok && err == nil && slices.ContainsFunc(heads, func(h Ref) bool { return h.Name == "refs/heads/"+branch }) {
			moves = append(moves, Checkout{time.Unix(seconds, 0), branch})
		}
	}
	return moves
}
