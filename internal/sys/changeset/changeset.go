// Package changeset gathers changes to several files in memory, so that they
// can be shown first, and so that a file which cannot be edited stops them all.
package changeset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// MaxSize is the limit on a file that is edited.
const MaxSize = 16 << 20

// Step is a change to one file. Old and New are nil where there is no file.
type Step struct {
	Dir      safefile.Dir
	Name     string
	Old, New []byte
	Mode     fs.FileMode // zero keeps the file's
	MoveTo   string      // if set, the step only gives the file this base name
}

// Set is a list of steps, in order.
type Set struct{ steps []*Step }

// Head reads the start of a file, which is enough to notice that it has changed. It has
// no limit on size, since a hook that is only moved aside may be a large program.
func Head(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxSize+1))
}

// Add appends a step whose Old the caller has read with Head.
func (s *Set) Add(step Step) { s.steps = append(s.steps, &step) }

// File returns the step for a file, for the caller to set New. Two names for
// one file share a step.
func (s *Set) File(dir safefile.Dir, name string) (*Step, error) {
	resolved, err := dir.Resolve(name)
	if err != nil {
		return nil, err
	}
	for _, step := range s.steps {
		if step.Dir.Path(step.Name) == resolved {
			return step, nil
		}
	}
	old, err := dir.Read(name, MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	rel, err := filepath.Rel(string(dir), resolved)
	if err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", name, err)
	}
	s.Add(Step{Dir: dir, Name: filepath.ToSlash(rel), Old: old, New: old})
	return s.steps[len(s.steps)-1], nil
}

// Edit sets New to what edit makes of its text. A file edited to nothing is removed.
func (step *Step) Edit(edit func(old string) (string, error)) error {
	old, err := text.Decode(step.New)
	if err != nil {
		return fmt.Errorf("%s: %w", step.Name, err)
	}
	edited, err := edit(old)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", step.Name, err)
	case edited == old:
	case edited == "":
		step.New = nil
	case bytes.HasPrefix(step.New, []byte(text.BOM)):
		step.New = []byte(text.BOM + edited)
	default:
		step.New = []byte(edited)
	}
	return nil
}

// Changes reports whether the step does anything.
func (step *Step) Changes() bool {
	return step.MoveTo != "" || step.Mode != 0 || !same(step.Old, step.New)
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Steps returns the steps that change something.
func (s *Set) Steps() []*Step {
	return slices.DeleteFunc(slices.Clone(s.steps), func(step *Step) bool { return !step.Changes() })
}

// Check reports a file that Apply would not be allowed to change.
func (s *Set) Check() error {
	for _, step := range s.Steps() {
		if step.Old != nil && step.New != nil {
			if err := step.Dir.CheckWritable(step.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// Apply makes the changes, each under its folder's lock.
func (s *Set) Apply() error {
	for _, step := range s.Steps() {
		if err := step.Dir.Locked(step.apply); err != nil {
			return err
		}
	}
	return nil
}

func (step *Step) apply(tx *safefile.Tx) error {
	now, err := Head(tx.Path(step.Name))
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot edit %s: %w", step.Name, err)
	case !same(now, step.Old):
		return hint.Add(fmt.Errorf("%s changed while errlog was editing it", step.Name), "run the command again")
	case step.MoveTo != "":
		return tx.Rename(step.Name, step.MoveTo)
	case step.New != nil:
		return tx.WriteMode(step.Name, step.New, step.Mode)
	}
	if err := tx.Remove(step.Name); err != nil {
		return err
	}
	for dir := path.Dir(step.Name); dir != "."; dir = path.Dir(dir) {
		_ = tx.Remove(dir) // only an empty folder goes
	}
	return nil
}
