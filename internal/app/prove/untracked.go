package prove

// Tests need more than git holds: installed dependencies, generated files, submodules.

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/git"
)

const nodeModules = "node_modules"

var (
	// dependencies are folders too large to copy, which tests only read.
	dependencies = []string{nodeModules, "vendor", ".yarn", ".bundle", "__pypackages__"}
	// caches may hold what was built from the fixed code, and be trusted for its time.
	caches = []string{"__pycache__", "target", "coverage", "htmlcov"}
)

// The most that is copied of an ignored folder or file. More than that is seldom a test's input.
const (
	maxCopiedFiles = 1000
	maxCopiedBytes = 32 << 20
)

func (s *scratch) listUntracked(ctx context.Context) error {
	ignored, err := s.p.Git.Run(ctx, "ls-files", "-z", "--others", "--directory", "--ignored", "--exclude-standard")
	if err != nil {
		return err
	}
	// Git lists a folder of nothing but ignored files, and then its contents too.
	for _, name := range git.Fields(ignored) {
		if n := len(s.untracked); n == 0 || !isUnder(name, s.untracked[n-1]) {
			s.untracked = append(s.untracked, name)
		}
	}
	// Dependencies that nobody has told git to ignore are no part of the fix either.
	others, err := s.p.Git.Run(ctx, "ls-files", "-z", "--others", "--directory", "--exclude-standard")
	for _, name := range git.Fields(others) {
		if (path.Base(name) == nodeModules || s.isVirtualEnv(name)) && !slices.Contains(s.untracked, name) {
			s.untracked = slices.DeleteFunc(s.untracked, func(inner string) bool { return isUnder(inner, name) })
			s.untracked = append(s.untracked, name)
		}
	}
	return err
}

func isUnder(name, folder string) bool {
	return strings.HasSuffix(folder, "/") && strings.HasPrefix(name, folder)
}

func (s *scratch) isUntracked(name string) bool {
	return slices.ContainsFunc(s.untracked, func(other string) bool { return name == other || isUnder(name, other) })
}

func (s *scratch) isVirtualEnv(name string) bool {
	return exists(s.p.Files.Path(name+"/pyvenv.cfg")) || exists(s.p.Files.Path(name+"/conda-meta"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// addUntracked links the work tree's dependencies into the copy, and copies its other ignored files.
func (s *scratch) addUntracked(ctx context.Context) error {
	for _, name := range s.untracked {
		from, to, base := s.p.Files.Path(name), filepath.Join(s.Root, filepath.FromSlash(name)), path.Base(name)
		if exists(to) || os.MkdirAll(filepath.Dir(to), 0o777) != nil {
			continue // this version tracks a file of that name
		}
		var err error
		switch {
		case base == nodeModules:
			err = s.linkPackages(from, to)
		case slices.Contains(dependencies, base), s.isVirtualEnv(name):
			err = os.Symlink(from, to)
		case isSmall(from):
			err = s.copyAll(from, to)
		}
		if err != nil {
			return err
		}
	}
	s.linkSiblings()
	return s.linkSubmodules(ctx)
}

// linkPackages links each package apart, so that a runner's caches stay in the copy,
// and so that a package of the project's own workspace can be the copy's.
func (s *scratch) linkPackages(from, to string) error {
	packages, err := os.ReadDir(from)
	if err != nil || os.Mkdir(to, 0o777) != nil {
		return err
	}
	for _, p := range packages {
		source, target := filepath.Join(from, p.Name()), filepath.Join(to, p.Name())
		switch name := p.Name(); {
		case name == ".cache", strings.HasPrefix(name, ".vite"):
		case name[0] == '@' && p.IsDir():
			err = s.linkPackages(source, target)
		case p.IsDir():
			err = os.Symlink(source, target)
		default:
			err = os.Symlink(s.inCopy(source), target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inCopy follows a link. If it leads to the project's own files, the answer is their place in the copy.
func (s *scratch) inCopy(link string) string {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return link
	}
	rel, err := filepath.Rel(s.Origin, target)
	if err != nil || !filepath.IsLocal(rel) || strings.Contains(rel, nodeModules) {
		return target
	}
	return filepath.Join(s.Root, rel)
}

// walkInputs visits what is under root, less caches and hidden folders, which are tools' own.
func walkInputs(root string, visit func(path string, info fs.FileInfo) error) error {
	return filepath.WalkDir(root, func(path string, e fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // a test cannot need what cannot be read
		}
		if e.IsDir() && (e.Name()[0] == '.' || slices.Contains(caches, e.Name()) || exists(filepath.Join(path, "CACHEDIR.TAG"))) {
			return fs.SkipDir
		}
		if info, err := e.Info(); err == nil && filepath.Ext(path) != ".pyc" {
			return visit(path, info)
		}
		return nil
	})
}

func isSmall(root string) bool {
	files, size := 0, int64(0)
	return walkInputs(root, func(_ string, info fs.FileInfo) error {
		files, size = files+1, size+info.Size()
		if files > maxCopiedFiles || size > maxCopiedBytes {
			return errors.New("too large")
		}
		return nil
	}) == nil
}

// copyAll keeps each file's time. The tracked files are newer, so make builds from them again.
func (s *scratch) copyAll(from, to string) error {
	return walkInputs(from, func(source string, info fs.FileInfo) error {
		target := to + strings.TrimPrefix(source, from)
		switch {
		case info.IsDir():
			return os.Mkdir(target, 0o777)
		case info.Mode()&fs.ModeSymlink != 0:
			return os.Symlink(s.inCopy(source), target)
		case !info.Mode().IsRegular():
			return nil
		}
		data, err := os.ReadFile(source)
		if err != nil {
			return nil //nolint:nilerr // as in walkInputs
		}
		return errors.Join(os.WriteFile(target, data, info.Mode().Perm()), os.Chtimes(target, info.ModTime(), info.ModTime()))
	})
}

// linkSiblings puts beside the copy the folders beside the project that its manifest depends on.
func (s *scratch) linkSiblings() {
	for _, manifest := range []string{"go.mod", "go.work", "Cargo.toml"} {
		data, _ := os.ReadFile(filepath.Join(s.Root, manifest))
		for _, m := range regexp.MustCompile(`[\s"]\.\./(\w[\w.-]*)`).FindAllStringSubmatch(string(data), -1) {
			// It is there already after the first run.
			_ = os.Symlink(filepath.Join(s.Origin, "..", m[1]), filepath.Join(s.Root, "..", m[1]))
		}
	}
}

func (s *scratch) linkSubmodules(ctx context.Context) error {
	s.links = nil
	if !exists(filepath.Join(s.Root, ".gitmodules")) {
		return nil
	}
	staged, err := run(ctx, s.checkout, "", "ls-files", "-z", "--stage")
	for _, record := range git.Fields([]byte(staged)) {
		_, name, _ := strings.Cut(record, "\t")
		if link := filepath.Join(s.Root, filepath.FromSlash(name)); strings.HasPrefix(record, "160000 ") {
			err = errors.Join(err, os.Remove(link), os.Symlink(s.p.Files.Path(name), link))
			s.links = append(s.links, link)
		}
	}
	return err
}
