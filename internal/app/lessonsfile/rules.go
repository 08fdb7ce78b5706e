// Package lessonsfile draws lessons from a project's error log, and keeps them in its rules file.
package lessonsfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/edit/splice"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/changeset"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/lessons"
)

// MaxSize is the limit on a rules file.
const MaxSize = 4 << 20

// Lessons groups all the log's entries, archived ones too, and says how many there are.
func Lessons(p *project.Project) (found []lessons.Lesson, entries int, err error) {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return nil, 0, err
	}
	all := make([]*entry.Values, 0, log.Len())
	for e := range log.All() {
		all = append(all, &e.Values)
	}
	return lessons.Find(all), len(all), nil
}

// File is a rules file.
type File struct {
	Name string // from the project's root, or its base name if it is elsewhere
	dir  safefile.Dir
}

// Open finds the project's rules file, or the one that the user names, which may be anywhere.
func Open(p *project.Project, named string) (File, error) {
	f := File{p.Config.Log.Rules, p.Files}
	if named != "" {
		abs, err := filepath.Abs(named)
		if err != nil {
			return f, fmt.Errorf("cannot find the rules file %s: %w", named, err)
		}
		f.Name, err = p.Rel(abs)
		if err != nil {
			f = File{filepath.Base(abs), safefile.Dir(filepath.Dir(abs))}
		}
	}
	if f.dir == p.Files && p.Config.Log.Holds(f.Name) {
		return f, hint.Add(fmt.Errorf("%s is the error log, so it cannot hold the lessons", f.Name), "name another file with --rules")
	}
	return f, nil
}

// Preview returns the diff that Write would make.
func (f File) Preview(found []lessons.Lesson) (diff string, err error) {
	old, err := f.dir.Read(f.Name, MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read the rules file: %w", err)
	}
	_, diff, err = f.edit(old, found)
	return diff, err
}

// Write puts the lessons in the file's marked block, and returns the diff.
func (f File) Write(found []lessons.Lesson) (diff string, err error) {
	err = f.dir.Update(f.Name, MaxSize, func(old []byte) (data []byte, err error) {
		data, diff, err = f.edit(old, found)
		return data, err
	})
	return diff, err
}

func (f File) edit(old []byte, found []lessons.Lesson) (data []byte, diff string, err error) {
	step := changeset.Step{Name: f.Name, New: old}
	err = step.Edit(func(before string) (string, error) {
		if strings.Contains(before, "\x00") {
			return "", hint.New("it is not text", "save it as UTF-8")
		}
		after, err := lessons.Apply(before, found, strings.EqualFold(path.Ext(f.Name), ".md"))
		shown := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
		diff = splice.Unified(f.Name, shown(before), shown(after))
		return after, err
	})
	return step.New, diff, err
}
