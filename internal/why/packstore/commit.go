package packstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// Waiting is a reason not to commit a pack just now. It is no failure.
type Waiting string

func (w Waiting) Error() string { return string(w) }

func message(branch string) string { return "docs(why): record decisions for " + branch }

func idle(ctx context.Context, repo git.Repo) error {
	operation, err := repo.Underway(ctx)
	if operation != "" {
		return Waiting("a " + operation + " is under way")
	}
	return err
}

// Commit commits a branch's pack, and nothing else, in the work tree that has
// the branch checked out. It reports whether there was anything to commit.
func (s *Store) Commit(ctx context.Context, branch string) (committed bool, err error) {
	root, err := s.checkedOut(ctx, branch)
	if err != nil {
		return false, err
	}
	if root == "" {
		return false, Waiting("the branch is not checked out")
	}
	repo, path := s.p.Git.In(root), whypack.PathFor(branch)
	err = safefile.Dir(root).Locked(func(tx *safefile.Tx) error {
		data, err := tx.Read(path, whypack.MaxSize)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		changed, err := repo.Status(ctx, path)
		if len(changed) == 0 {
			return err // unchanged, or ignored
		}
		if err := ready(ctx, repo, changed[0], data); err != nil {
			return err
		}
		parent, err := repo.Resolve(ctx, "refs/heads/"+branch)
		if parent == "" {
			return cmp.Or(err, error(Waiting("the branch has no commit yet")))
		}
		commit, err := repo.CommitOneFile(ctx, parent, path, data, message(branch))
		if commit == "" {
			return err
		}
		// The index goes first: a commit made between the two steps would otherwise undo the pack.
		if _, err := repo.Run(ctx, "update-index", "--add", "--", path); err != nil {
			return err
		}
		if err := advance(ctx, repo, branch, commit, parent); err != nil {
			_, undo := repo.Run(ctx, "reset", "-q", "--", path)
			return errors.Join(err, undo)
		}
		committed = true
		return nil
	})
	return committed, err
}

// ready says why a changed pack must wait.
func ready(ctx context.Context, repo git.Repo, file git.State, data []byte) error {
	if err := idle(ctx, repo); err != nil {
		return err
	}
	if file.Staged() {
		return Waiting("you have staged changes to it")
	}
	_, err := editBytes(file.Path, data, func(p *whypack.Pack) (*whypack.Pack, error) { return p, secret.Check(p.Path, p.Text) })
	return err
}

func advance(ctx context.Context, repo git.Repo, branch, commit, parent string) error {
	_, err := repo.Run(ctx, "update-ref", "-m", "errlog why", "refs/heads/"+branch, commit, parent)
	return err
}

// CommitHeld commits a branch's held decisions straight to it, if no work tree has it checked out.
func (s *Store) CommitHeld(ctx context.Context, branch string) (changes []packedit.Change, err error) {
	if root, err := s.checkedOut(ctx, branch); root != "" || err != nil {
		return nil, err
	}
	err = s.withHeld(branch, nil, func(batches []packedit.Batch) (err error) {
		changes, err = s.commitTo(ctx, branch, batches)
		return err
	})
	return changes, err
}

func (s *Store) commitTo(ctx context.Context, branch string, batches []packedit.Batch) (changes []packedit.Change, err error) {
	// A branch that is being rebased looks as if no work tree had it.
	trees, err := Trees(ctx, s.p)
	if err != nil {
		return nil, err
	}
	for _, tree := range trees {
		if waiting, ok := errors.AsType[Waiting](idle(ctx, s.p.Git.In(tree.Root))); ok {
			return nil, waiting
		}
	}
	repo, path := s.p.Git.In(s.p.Root), whypack.PathFor(branch)
	parent, err := repo.Resolve(ctx, "refs/heads/"+branch)
	if parent == "" {
		return nil, cmp.Or(err, fmt.Errorf("there is no branch %s", branch))
	}
	var data []byte
	blob, err := repo.Resolve(ctx, parent+":"+path)
	if blob != "" {
		data, err = repo.Run(ctx, "cat-file", "blob", blob)
	}
	if err != nil {
		return nil, err
	}
	past, err := s.history(ctx, repo, parent)
	if err != nil {
		return nil, err
	}
	others, _ := whypack.Load(s.p.Files) // one that cannot be read is lint's to report
	data, err = editBytes(path, data, func(p *whypack.Pack) (*whypack.Pack, error) {
		p, changes = packedit.File(p, around(p, others, past), batches)
		return p, nil
	})
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	commit, err := repo.CommitOneFile(ctx, parent, path, data, message(branch))
	if err == nil {
		err = advance(ctx, repo, branch, commit, parent)
	}
	if err != nil {
		return nil, err
	}
	return changes, nil
}

// Uncommitted lists this work tree's packs that differ from HEAD.
func (s *Store) Uncommitted(ctx context.Context) ([]string, error) {
	changed, err := s.p.Git.In(s.p.Root).Status(ctx, whypack.Dir)
	var paths []string
	for _, file := range changed {
		if whypack.IsPath(file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths, err
}

// Unshared lists the titles that this branch's commits add, and that no remote is known to have.
func Unshared(ctx context.Context, p *project.Project) []string {
	titles, _ := p.Git.EverAdded(ctx, whypack.Dir, titlePrefix, "HEAD", "--not", "--remotes") // none before the first commit
	return titles
}

// Unpushed counts the commits to packs that no remote is known to have.
func (s *Store) Unpushed(ctx context.Context) int {
	out, _ := s.p.Git.Line(ctx, "rev-list", "--count", "HEAD", "--not", "--remotes", "--", whypack.Dir)
	n, _ := strconv.Atoi(out) // none before the first commit
	return n
}
