// Package hooks installs, verifies and removes errlog's git hooks, its merge
// driver and its entries in agent hosts' settings. It is a guest in each file:
// what was there stays, and removing puts it back.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/errlog-dev/errlog/internal/edit/splice"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/changeset"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// Keys in the clone's git configuration.
const (
	keyPath     = "errlog.path"
	keySelfOnly = "errlog.selfonly"
	keyDriver   = "merge.errlog.driver"
	keyName     = "merge.errlog.name"
)

// Installer gathers changes to a project. Nothing is written before Apply.
type Installer struct {
	// SelfOnly leaves tracked files alone and has git ignore new ones. It starts
	// out true in a clone that was set up that way.
	SelfOnly bool
	// Notes are what the user should know about the changes.
	Notes []string

	p            *project.Project
	dirs         git.Dirs
	files        changeset.Set
	config       map[string]string // as it is
	wanted       map[string]string // as it will be; "" unsets
	excluded     []string
	replaced     []string // tools whose hooks gave way
	removing     bool
	freesPrePush bool
}

// Action is the kind of a Change.
type Action string

// Set and Unset concern git's configuration; the others, files.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
	Move   Action = "move"
	Set    Action = "set"
	Unset  Action = "unset"
)

// Change is one thing that an Installer does.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"path"` // from the root, or a key of git's configuration
	To     string `json:"to,omitempty"`
	Diff   string `json:"-"`
}

// projectAt returns the work tree around root, or outside git the folder itself.
// It reads no settings, so broken ones stop nothing here.
func projectAt(root string) *project.Project {
	if p, err := project.Find(root, ""); err == nil && p.InGit {
		return p
	}
	root, _ = filepath.Abs(root) // it fails only where no file can be opened either
	return &project.Project{Root: root, Files: safefile.Dir(root)}
}

// NewInstaller starts an empty set of changes to the project in the folder root.
// Outside git it can only edit files.
func NewInstaller(ctx context.Context, root string) (in *Installer, err error) {
	p := projectAt(root)
	in = &Installer{Notes: []string{}, p: p, wanted: map[string]string{}}
	if !p.InGit {
		return in, nil
	}
	if in.dirs, err = p.Dirs(ctx); err != nil {
		return nil, err
	}
	in.config, err = p.Git.Settings(ctx, `^(merge\.)?errlog\.`, "--local")
	in.SelfOnly = in.config[keySelfOnly] == "true"
	return in, err
}

// Note adds to Notes, once.
func (in *Installer) Note(note string) {
	if !slices.Contains(in.Notes, note) {
		in.Notes = append(in.Notes, note)
	}
}

// Edit changes a file of the work tree. A missing file is empty, and a file
// edited to nothing is removed.
func (in *Installer) Edit(ctx context.Context, name string, edit func(old string) (string, error)) error {
	step, err := in.files.File(in.p.Files, name)
	if err != nil {
		return err
	}
	edited := *step
	if err := edited.Edit(edit); err != nil {
		return err
	}
	if len(step.New) == 0 && filepath.Ext(name) == ".json" {
		edited.New = indentedLike(readText(in.p, npmFile), edited.New)
	}
	if !edited.Changes() || in.mayChange(ctx, step.Name) {
		*step = edited
	}
	return nil
}

// mayChange reports whether a work tree file may be touched, and says so if not.
func (in *Installer) mayChange(ctx context.Context, name string) bool {
	if in.isShared(ctx, name) {
		in.Note("left " + name + " alone: git tracks it, and this clone is set up with --self-only")
		return false
	}
	return true
}

// isShared reports whether SelfOnly rules out changing a file.
func (in *Installer) isShared(ctx context.Context, name string) bool {
	if !in.SelfOnly {
		return false
	}
	tracked, err := in.p.Git.InIndex(ctx, name)
	return tracked || err != nil
}

// Create writes a file unless something has its name.
func (in *Installer) Create(ctx context.Context, name, content string) error {
	if in.Exists(name) {
		return nil
	}
	return in.Edit(ctx, name, func(string) (string, error) { return content, nil })
}

// Exists reports whether the work tree has a file or folder, before any change.
func (in *Installer) Exists(name string) bool { return exists(in.p.Files.Path(name)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Strip is Edit for removing. A file that cannot hold anything of errlog's,
// such as a link out of the repository, does not stand in its way.
func (in *Installer) Strip(ctx context.Context, name string, edit func(old string) (string, error)) error {
	if !mentionsErrlog(in.p, name) {
		return nil
	}
	return in.Edit(ctx, name, edit)
}

// editGitFile changes a file in the git folder that all worktrees share.
func (in *Installer) editGitFile(name string, edit func(old string) (string, error)) error {
	step, err := in.files.File(safefile.Dir(filepath.Join(in.dirs.Common, filepath.Dir(name))), filepath.Base(name))
	if err != nil {
		return err
	}
	return step.Edit(edit)
}

// recordProgram notes where errlog is, for hooks that run without the shell's PATH.
func (in *Installer) recordProgram() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where errlog is: %w", err)
	}
	// A package manager's link on PATH outlasts the versioned file behind it.
	if onPath, err := exec.LookPath("errlog"); err != nil {
		in.Note("errlog is not on PATH; the hooks will use " + self + ", but agents need it on PATH to log errors")
	} else if sameFile(onPath, self) {
		self = onPath
	}
	in.wanted[keyPath] = filepath.ToSlash(self)
	return in.wanted[keyPath], nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Plan returns what Apply would do.
func (in *Installer) Plan() ([]Change, error) {
	if err := errors.Join(in.planExclusions(), in.files.Check()); err != nil {
		return nil, err
	}
	changes := []Change{}
	for _, step := range in.files.Steps() {
		c := Change{Action: Update, Path: Shown(in.p.Root, step.Dir.Path(step.Name))}
		switch {
		case step.MoveTo != "":
			c.Action, c.To = Move, Shown(in.p.Root, step.Dir.Path(step.MoveTo))
		case step.Old == nil:
			c.Action = Create
		case step.New == nil:
			c.Action = Remove
		default:
			c.Diff = splice.Unified(c.Path, string(step.Old), string(step.New))
		}
		changes = append(changes, c)
	}
	for _, key := range slices.Sorted(maps.Keys(in.wanted)) {
		if value := in.wanted[key]; value != in.config[key] && value == "" {
			changes = append(changes, Change{Action: Unset, Path: key})
		} else if value != in.config[key] {
			changes = append(changes, Change{Action: Set, Path: key, To: value})
		}
	}
	return changes, nil
}

// Apply makes the changes and returns them.
func (in *Installer) Apply(ctx context.Context) ([]Change, error) {
	changes, err := in.Plan()
	if err != nil {
		return nil, err
	}
	if err := in.saveOriginals(); err != nil {
		return nil, fmt.Errorf("cannot keep a copy of the files to be edited: %w", err)
	}
	// Settings go first: a new hook may need the recorded path at once.
	for _, c := range changes {
		if c.Action == Set || c.Action == Unset {
			if err := in.p.Git.SetLocalConfig(ctx, c.Path, c.To); err != nil {
				return nil, fmt.Errorf("cannot set %s in git's configuration: %w", c.Path, err)
			}
		}
	}
	if err := in.files.Apply(); err != nil {
		return changes, err
	}
	if in.freesPrePush {
		in.handBackLFS(ctx)
	}
	return changes, nil
}

// within returns path from dir, with forward slashes, if it is under dir.
func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Shown is a path as messages give it: from root where it can be.
func Shown(root, path string) string {
	if rel, ok := within(root, path); ok {
		return rel
	}
	return path
}
