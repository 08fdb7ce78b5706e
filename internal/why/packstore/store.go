// Package packstore puts decisions in the right pack of the right work tree, and
// commits packs. Decisions that have no safe place yet are held in the clone's
// state until there is one.
package packstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
)

const titlePrefix = "### "

// Store files decisions in one clone.
type Store struct {
	p     *project.Project
	state clonestate.State
	past  map[string][]whypack.Mark // by commit
}

// New returns the store of a clone.
func New(p *project.Project, state clonestate.State) *Store {
	return &Store{p: p, state: state, past: map[string][]whypack.Mark{}}
}

// File adds batches to a branch's pack, after any that wait for it. When it
// returns no error they are safe, in the pack or held.
func (s *Store) File(ctx context.Context, branch string, batches ...packedit.Batch) (changes []packedit.Change, err error) {
	err = s.withHeld(branch, batches, func(all []packedit.Batch) error {
		root, err := s.place(ctx, branch)
		if err == nil {
			changes, err = s.fileIn(ctx, root, branch, all)
		}
		return err
	})
	return changes, err
}

// Trees lists the work trees, starting with the project's own. git reports a
// submodule's own under the wrong folder, so that one is not taken from it.
func Trees(ctx context.Context, p *project.Project) ([]git.Worktree, error) {
	trees, err := p.Git.Worktrees(ctx)
	own := git.Worktree{Root: p.Root, Branch: p.Git.OnBranch(ctx)}
	return append([]git.Worktree{own}, slices.DeleteFunc(trees, func(t git.Worktree) bool { return t.Root == own.Root })...), err
}

// checkedOut returns the work tree that has a branch checked out, or "".
func (s *Store) checkedOut(ctx context.Context, branch string) (string, error) {
	trees, err := Trees(ctx, s.p)
	for _, tree := range trees {
		if _, gone := os.Stat(tree.Root); tree.Branch == branch && gone == nil {
			return tree.Root, err
		}
	}
	return "", err
}

// place chooses the work tree for a branch's pack: its own, or else this one,
// provided that a changed pack here will not stop a checkout or a rebase.
func (s *Store) place(ctx context.Context, branch string) (string, error) {
	if root, err := s.checkedOut(ctx, branch); root != "" || err != nil {
		return root, err
	}
	repo, path, ref := s.p.Git, whypack.PathFor(branch), "refs/heads/"+branch
	tip, errTip := repo.Resolve(ctx, ref)
	here, errHere := repo.Resolve(ctx, "HEAD:"+path)
	there, errThere := repo.Resolve(ctx, ref+":"+path)
	if err := cmp.Or(errTip, errHere, errThere); err != nil {
		return "", err
	}
	if tip != "" && there != here {
		return "", errors.New("the branch is not checked out")
	}
	return s.p.Root, idle(ctx, repo)
}

func (s *Store) fileIn(ctx context.Context, root, branch string, batches []packedit.Batch) (changes []packedit.Change, err error) {
	files, path := safefile.Dir(root), whypack.PathFor(branch)
	past, err := s.history(ctx, s.p.Git.In(root), "HEAD")
	if err != nil {
		return nil, err
	}
	// A person who deletes the last decision may take the marks below it along,
	// and grepathy drops them too; so the clone keeps its own copy.
	copyName := "marks/" + whypack.Hash(files.Path(path)) + ".json"
	written, _ := clonestate.Load[[]whypack.Mark](s.state.Dir, copyName)
	err = Edit(ctx, s.p.Git.In(root), path, func(p *whypack.Pack) (*whypack.Pack, error) {
		if p.Text == "" {
			written = nil
		}
		others, _ := whypack.Load(files) // one that cannot be read is lint's to report
		p, changes = packedit.File(p, around(p, others, slices.Concat(past, written)), batches)
		written = append(written, p.Marks...)
		slices.SortStableFunc(written, func(a, b whypack.Mark) int { return cmp.Compare(a.Key, b.Key) })
		written = slices.CompactFunc(written, func(a, b whypack.Mark) bool { return a.Key == b.Key })
		return p, nil
	})
	if err != nil {
		return nil, err
	}
	_ = clonestate.Save(s.state.Cache, copyName, written) // the pack has them too
	return changes, nil
}

func around(p *whypack.Pack, packs []*whypack.Pack, past []whypack.Mark) packedit.Around {
	return packedit.Around{Others: slices.DeleteFunc(packs, func(o *whypack.Pack) bool { return o.Path == p.Path }), Past: past}
}

// history returns a mark for each decision that was ever committed. It shows
// the deletion of one that has no mark, such as grepathy's or a person's own.
func (s *Store) history(ctx context.Context, repo git.Repo, rev string) ([]whypack.Mark, error) {
	commit, err := repo.Resolve(ctx, rev)
	if marks, ok := s.past[commit]; ok || commit == "" {
		return marks, err
	}
	titles, err := repo.EverAdded(ctx, whypack.Dir, titlePrefix, commit)
	if err != nil {
		return nil, err
	}
	marks := make([]whypack.Mark, len(titles))
	for i, title := range titles {
		marks[i] = packedit.MarkFor(title)
	}
	s.past[commit] = marks
	return marks, nil
}

// Edit reads a pack under the work tree's lock, and writes what edit makes of it.
func Edit(ctx context.Context, tree git.Repo, path string, edit func(*whypack.Pack) (*whypack.Pack, error)) error {
	if err := tree.WidenSparse(ctx, whypack.Dir); err != nil {
		return fmt.Errorf("adding %s to the sparse checkout: %w", whypack.Dir, err)
	}
	return safefile.Dir(tree.Dir).Update(path, whypack.MaxSize, func(old []byte) ([]byte, error) { return editBytes(path, old, edit) })
}

func editBytes(path string, old []byte, edit func(*whypack.Pack) (*whypack.Pack, error)) ([]byte, error) {
	source, err := text.Decode(old)
	if err != nil {
		return nil, err
	}
	p := whypack.Parse(path, source)
	if err := packedit.Editable(p); err != nil {
		return nil, err
	}
	if p, err = edit(p); err != nil || p.Text == source {
		return old, err
	}
	if bytes.HasPrefix(old, []byte(text.BOM)) {
		return []byte(text.BOM + p.Text), nil
	}
	return []byte(p.Text), nil
}
