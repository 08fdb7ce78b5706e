package why

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/distill"
	"github.com/errlog-dev/errlog/internal/why/packstore"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// noBranch names the pack for work on a detached HEAD.
const noBranch = "detached"

// places tells which work tree and branch a record belongs to.
type places struct {
	p     *project.Project
	trees []git.Worktree // the project's own first, and those that have been removed too
	known []string       // the transcripts that hooks have named

	byDir     map[string]git.Worktree
	checkouts map[string][]git.Checkout
}

func newPlaces(ctx context.Context, p *project.Project, marks []clonestate.Mark) (*places, error) {
	trees, err := packstore.Trees(ctx, p)
	pl := &places{p: p, trees: trees, byDir: map[string]git.Worktree{}, checkouts: map[string][]git.Checkout{}}
	for _, m := range marks {
		pl.known = append(pl.known, m.Path)
		if gone(m.Root) && !slices.Contains(pl.trees, git.Worktree{Root: m.Root}) {
			pl.trees = append(pl.trees, git.Worktree{Root: m.Root})
		}
	}
	return pl, err
}

func gone(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

func (pl *places) transcripts() []transcript.Source {
	var roots []string
	for _, tree := range pl.trees {
		roots = append(roots, tree.Root)
	}
	return transcript.Find(roots, pl.known, func(dir string) bool { return pl.tree(dir).Root != "" })
}

// tree returns the work tree around a folder. A repository nested in one is not part of it.
func (pl *places) tree(dir string) git.Worktree {
	tree, ok := pl.byDir[dir]
	if ok || !filepath.IsAbs(dir) {
		return tree
	}
	around, err := project.Find(dir, "")
	for _, t := range pl.trees {
		rel, outside := filepath.Rel(t.Root, dir)
		inRemoved := outside == nil && filepath.IsLocal(rel) && gone(t.Root)
		if (inRemoved || err == nil && around.Root == t.Root) && len(t.Root) > len(tree.Root) {
			tree = t
		}
	}
	pl.byDir[dir] = tree
	return tree
}

// of returns where a record's work was done. Its Root is empty for work outside the repository.
func (pl *places) of(ctx context.Context, r transcript.Record) distill.Place {
	tree := pl.tree(r.Dir)
	if tree.Root != "" && (r.Branch == "" || !r.BranchTime.IsZero()) {
		// Codex notes its branch only at the start; the reflog knows of later moves.
		moves, ok := pl.checkouts[tree.Root]
		if !ok {
			moves = pl.p.Git.In(tree.Root).Checkouts(ctx)
			pl.checkouts[tree.Root] = moves
		}
		if i := slices.IndexFunc(moves, func(m git.Checkout) bool { return !m.Time.After(r.Time) }); i >= 0 && (r.Branch == "" || moves[i].Time.After(r.BranchTime)) {
			r.Branch = moves[i].Branch
		}
	}
	return distill.Place{Root: tree.Root, Branch: cmp.Or(r.Branch, tree.Branch, noBranch)}
}

// living returns a work tree's root, or the project's own once it has been removed.
func (pl *places) living(root string) string {
	if gone(root) {
		return pl.p.Root
	}
	return root
}

// exists returns a test for whether a pattern names a path in a work tree or on a branch.
func (pl *places) exists(ctx context.Context, at distill.Place) func(pattern string) bool {
	root := pl.living(at.Root)
	paths := sync.OnceValue(func() []string {
		// Either fails only where it has no paths to give.
		here, _ := pl.p.Git.In(root).Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		there, _ := pl.p.Git.In(root).Run(ctx, "ls-tree", "-z", "-r", "--name-only", "refs/heads/"+at.Branch)
		return append(git.Fields(here), git.Fields(there)...)
	})
	return func(pattern string) bool {
		return !gone(filepath.Join(root, pattern)) || slices.ContainsFunc(paths(), pathmatch.Rooted([]string{pattern}).Match)
	}
}
