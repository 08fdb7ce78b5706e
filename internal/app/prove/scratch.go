package prove

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/prove/runner"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// scratch is a copy of the project, outside it, that can be given the files of any tree.
// It is a repository of its own, which borrows the project's objects. Every object and
// index that a proof makes is written there, so the project is only read.
type scratch struct {
	runner.Place
	p       *project.Project
	policy  *gate.Policy
	head    string
	release func()

	own      git.Repo // the copy, as a repository
	checkout git.Repo // the project's settings and filters, with the copy's files, index and objects
	builder  git.Repo // the project's settings and files, with an index for making trees

	untracked []string // what git ignores in the work tree; a folder ends in a slash
	links     []string // those made in place of submodules
}

// isolated turns off the settings that would write in the project's git folder, or check out only a part.
var isolated = []string{
	"core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false", "core.fsmonitor=false",
	"core.hooksPath=" + os.DevNull, "submodule.recurse=false", "core.safecrlf=false",
}

func run(ctx context.Context, repo git.Repo, input string, args ...string) (string, error) {
	var settings []string
	for _, setting := range isolated {
		settings = append(settings, "-c", setting)
	}
	out, err := repo.Input(ctx, strings.NewReader(input), append(settings, args...)...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func openScratch(ctx context.Context, p *project.Project, o Options) (*scratch, error) {
	if !p.InGit {
		return nil, project.ErrNoGit
	}
	var err error
	s := &scratch{Place: runner.Place{Command: o.Command, Dir: o.Dir}, p: p, policy: p.Config.Policy()}
	if s.head, err = p.Git.CommitID(ctx, "HEAD"); err != nil {
		return nil, err
	} else if s.head == "" {
		return nil, hint.New("there is no commit yet, so no code without the fix", "commit the code with the error first")
	}
	if err := s.claim(ctx); err != nil {
		return nil, fmt.Errorf("making a folder for the scratch copy: %w", err)
	}
	if err := s.setUp(ctx); err != nil {
		s.release()
		return nil, fmt.Errorf("making the scratch copy: %w", err)
	}
	return s, nil
}

// claim takes the same folder for a project each time, since Go's build cache goes by path and
// cargo keeps its dependencies there. If that one is in use or cannot be written, any will do.
func (s *scratch) claim(ctx context.Context) (err error) {
	if cache, err := os.UserCacheDir(); err == nil {
		s.Cache = filepath.Join(cache, "errlog", fmt.Sprintf("prove-%.6x", sha256.Sum256([]byte(s.p.Root))))
		unlock, ok, _ := safefile.Dir(s.Cache).Claim(ctx, false)
		work := filepath.Join(s.Cache, "work")
		if ok && os.RemoveAll(work) == nil && os.Mkdir(work, 0o700) == nil { // a killed run leaves it behind
			s.release = func() {
				_ = os.RemoveAll(work) // or the next run does
				_ = os.Remove(s.Cache) // unless cargo keeps something there
				unlock()
			}
			return s.placeIn(work)
		} else if ok {
			unlock()
		}
	}
	if s.Cache, err = os.MkdirTemp("", "errlog-prove"); err != nil {
		return err
	}
	s.release = func() { _ = os.RemoveAll(s.Cache) }
	return s.placeIn(s.Cache)
}

func (s *scratch) placeIn(work string) error {
	work, err := filepath.EvalSymlinks(work) // runners report real paths
	s.Origin, s.Own, s.Root = s.p.Root, filepath.Join(work, "own"), filepath.Join(work, "copy", filepath.Base(s.p.Root))
	return errors.Join(err, os.MkdirAll(s.Root, 0o777), os.MkdirAll(s.Own, 0o777))
}

func (s *scratch) setUp(ctx context.Context) error {
	projectGit, common := s.p.Git.Folders()
	// A git hook or alias that runs errlog sets these, and a test's own git would then act on the project.
	located := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}
	gitDir := filepath.Join(s.Root, ".git")
	s.Env = git.Repo{Env: located}.Environ()
	s.own = git.Repo{Dir: s.Root, Env: slices.Concat(located, []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + s.Root})}
	borrowing := func(files, index string) git.Repo {
		return git.Repo{Dir: files, Env: []string{
			"GIT_DIR=" + projectGit, "GIT_WORK_TREE=" + files, "GIT_INDEX_FILE=" + index, "GIT_OBJECT_DIRECTORY=" + filepath.Join(gitDir, "objects"),
		}}
	}
	s.checkout, s.builder = borrowing(s.Root, filepath.Join(gitDir, "index")), borrowing(s.p.Root, filepath.Join(s.Own, "index"))

	format := "sha1"
	if len(s.head) == 2*sha256.Size {
		format = "sha256"
	}
	if _, err := run(ctx, s.own, "", "init", "-q", "--template=", "--object-format="+format); err != nil {
		return err
	}
	alternates := filepath.Join(gitDir, "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(filepath.ToSlash(filepath.Join(common, "objects"))+"\n"), 0o666); err != nil {
		return err
	}
	if _, err := run(ctx, s.own, "", "update-ref", "HEAD", s.head); err != nil {
		return err
	}
	return errors.Join(s.Prepare(), s.listUntracked(ctx))
}

// snapshot makes a tree of the work tree as it stands, with its new files.
func (s *scratch) snapshot(ctx context.Context) (string, error) {
	states, err := s.p.Git.Status(ctx)
	if err != nil {
		return "", err
	}
	var paths strings.Builder
	for _, state := range states {
		isRepository := strings.HasSuffix(state.Path, "/")
		if !isRepository && !s.isUntracked(state.Path) && !strings.Contains("/"+state.Path, "/__pycache__/") {
			paths.WriteString(state.Path + "\x00")
		}
	}
	return s.build(ctx, s.head, paths.String(), "--add", "--remove", "--replace", "-z", "--stdin")
}

// build makes a tree from another, by what update-index makes of the input.
func (s *scratch) build(ctx context.Context, from, input string, options ...string) (string, error) {
	if _, err := run(ctx, s.builder, "", "read-tree", from); err != nil {
		return "", err
	}
	if _, err := run(ctx, s.builder, input, append([]string{"update-index"}, options...)...); err != nil {
		return "", err
	}
	return run(ctx, s.builder, "", "write-tree", "--missing-ok")
}

// show gives the copy a tree's files, and removes all that earlier runs left there.
func (s *scratch) show(ctx context.Context, tree string) error {
	for _, link := range s.links {
		_ = os.Remove(link) // git would write through it
	}
	_, err := run(ctx, s.own, "", "clean", "-ffdxq")
	if err == nil {
		_, err = run(ctx, s.checkout, "", "read-tree", "-u", "--reset", tree)
	}
	if err == nil {
		err = s.addUntracked(ctx)
	}
	if err != nil {
		return fmt.Errorf("filling the scratch copy: %w", err)
	}
	return nil
}

// version is one version of a file. The zero value is no file.
type version struct{ mode, id string }

type change struct {
	path     string
	old, new version
}

// changes lists what differs between two trees.
func (s *scratch) changes(ctx context.Context, from, to string) ([]change, error) {
	out, err := run(ctx, s.builder, "", "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=all", from, to)
	side := func(mode, id string) version {
		if git.IsZero(id) {
			return version{}
		}
		return version{mode, id}
	}
	var changes []change
	for record := range slices.Chunk(git.Fields([]byte(out)), 2) {
		f := strings.Fields(record[0][1:])
		changes = append(changes, change{record[1], side(f[0], f[2]), side(f[1], f[3])})
	}
	return changes, err
}

// read gives the texts of objects, such as an id or TREE:PATH. One that is missing or very large is empty.
func (s *scratch) read(ctx context.Context, names ...string) ([]string, error) {
	const limit = 16 << 20
	reader, err := s.builder.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	objects, err := reader.Read(limit, names...)
	texts := make([]string, len(objects))
	for i, o := range objects {
		texts[i] = string(o.Data)
	}
	return texts, err
}
