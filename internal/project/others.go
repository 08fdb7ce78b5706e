package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// errReadOnly is the answer to a request for the cache folder of a project that is only consulted.
var errReadOnly = errors.New("another project is only read")

// Others opens the projects that the user's own configuration lists in
// memory.also, less this one and its worktrees. Nothing is ever written to them.
// One that cannot be opened gives a warning.
func (p *Project) Others() (others []*Project, warnings []string) {
	user, err := config.LoadUser()
	if err != nil {
		return nil, []string{"looking in no other project: " + hint.Explain(err)}
	}
	for _, path := range user.Memory.Also {
		other, err := openOther(path)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("memory.also: not looking in %s: %s", path, hint.Explain(err)))
		} else if !other.same(p) && !slices.ContainsFunc(others, other.same) {
			others = append(others, other)
		}
	}
	return others, warnings
}

func openOther(path string) (*Project, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, err
		}
		path = filepath.Join(home, rest)
	}
	// A relative path would mean another folder in each project, which a commit could then fill.
	if !filepath.IsAbs(path) {
		return nil, errors.New("the path must be absolute, or start with ~/")
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	dir, log := path, ""
	if !info.IsDir() {
		dir, log = filepath.Dir(path), path
	}
	other, err := Open(dir, log)
	if err != nil {
		return nil, err
	}
	other.readOnly = true
	return other, nil
}

// same reports whether two projects are one, or checkouts of one clone, with one log.
func (p *Project) same(other *Project) bool {
	mine, _ := p.CommonDir()
	theirs, _ := other.CommonDir()
	return (p.Root == other.Root || mine != "" && mine == theirs) && p.Config.Log.File == other.Config.Log.File
}
