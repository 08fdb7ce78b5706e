// Package errorlog holds the use cases of the error log on disk, for the command
// line and the MCP server alike.
package errorlog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/lint"
)

// ErrNoLog is the error for a project with neither the main file nor any file in the log's folder.
var ErrNoLog = errors.New("there is no error log")

// Expected reports whether a project should have a log: it has settings, or one was named.
func Expected(p *project.Project) bool {
	_, err := os.Lstat(p.Files.Path(gate.SettingsFile))
	return err == nil || p.Config.Log.File != project.DefaultConfig().Log.File
}

// Load reads all the log's files. It takes no lock: each file is whole at all times.
func Load(p *project.Project) (entry.Log, error) {
	// The folder first: archiving adds to the main file before it removes the others, so none is missed.
	files, err := p.Files.ReadFolder(p.Config.Log.Dir(), ".txt", entry.MaxLog)
	if err != nil {
		return nil, fmt.Errorf("reading the log: %w", err)
	}
	data, err := p.Files.Read(p.Config.Log.File, entry.MaxLog)
	switch {
	case err == nil:
		files = append([]safefile.File{{Name: p.Config.Log.File, Data: data}}, files...)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("reading the log: %w", err)
	case len(files) == 0:
		return nil, hint.Add(fmt.Errorf("%w at %s", ErrNoLog, p.Files.Path(p.Config.Log.File)), "run errlog init, or name the log with --log")
	}
	size := 0
	for _, f := range files {
		size += len(f.Data)
	}
	if size > entry.MaxLog {
		return nil, safefile.TooLarge("the log", entry.MaxLog)
	}
	log, errs := make(entry.Log, len(files)), make([]error, len(files))
	parallel.Runs(len(files), 256, func(from, to int) {
		for i := from; i < to; i++ {
			log[i], errs[i] = entry.Read(files[i].Name, files[i].Data)
		}
	})
	return log, cmp.Or(errs...)
}

// LoadChecked is Load for a caller that would give a wrong answer from a file
// that is no log, or that is in the middle of a merge.
func LoadChecked(p *project.Project) (entry.Log, error) {
	log, err := Load(p)
	if err != nil {
		return nil, err
	}
	for _, f := range log {
		if found := lint.Unsafe(f); len(found) > 0 {
			return nil, fmt.Errorf("%s:%d: %s", f.Path, found[0].Line, found[0].Message)
		}
	}
	return log, nil
}

// update runs change on the log as it stands once the lock is held.
func update(p *project.Project, change func(entry.Log, *safefile.Tx) error) error {
	return p.Files.Locked(func(tx *safefile.Tx) error {
		log, err := LoadChecked(p)
		if err != nil {
			return err
		}
		return change(log, tx)
	})
}

// write saves one of the log's files, unless the log would then be too large to read.
func write(tx *safefile.Tx, log entry.Log, f *entry.File, data []byte) error {
	size := len(data) - len(f.Text)
	for _, other := range log {
		size += len(other.Text)
	}
	if size > entry.MaxLog {
		return safefile.TooLarge("the log", entry.MaxLog)
	}
	if err := tx.Write(f.Path, data); err != nil {
		return fmt.Errorf("saving the log: %w", err)
	}
	return nil
}

var errNoEntry = errors.New("no entry is named")

// Pick finds the one entry that an id or an AREA means.
func Pick(log entry.Log, name string) (*entry.Entry, error) {
	m := log.Find(name)
	if named := m.Named(); len(named) > 0 {
		return entry.Current(named), nil
	}
	name = text.Clip(text.Line(name), 80)
	if m.Ambiguous {
		return nil, fmt.Errorf("%q fits more than one entry; give an id or more of the AREA:%s", name, gate.Choices(m.Entries))
	}
	if near := log.Nearest(name, 3); len(near) > 0 {
		return nil, hint.Add(fmt.Errorf("%w %q; the nearest are:%s", errNoEntry, name, gate.Choices(near)), "give an id, or more of the AREA")
	}
	return nil, hint.Add(fmt.Errorf("%w %q", errNoEntry, name), "see errlog list --all")
}
