package errorlog

import (
	"slices"
	"time"

	"github.com/errlog-dev/errlog/archive"
	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/lint"
)

// Archive plans the move of FIXED entries dated days or more ago, and makes it if apply is set.
func Archive(p *project.Project, days int, apply bool) (archive.Plan, error) {
	const longest = 1 << 19 // any more would leave the calendar
	cutoff := time.Now().AddDate(0, 0, -min(days, longest))
	if !apply {
		log, err := LoadChecked(p)
		if err != nil {
			return archive.Plan{}, err
		}
		return archive.New(log, p.Config.Log.File, cutoff)
	}
	var plan archive.Plan
	err := update(p, func(log entry.Log, tx *safefile.Tx) (err error) {
		if plan, err = archive.New(log, p.Config.Log.File, cutoff); err != nil {
			return err
		}
		for _, c := range plan.Changes {
			if c.Data == nil {
				err = tx.Remove(c.File.Path)
			} else {
				err = write(tx, entry.Log{c.File}, c.File, c.Data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return plan, err
}

// Tidy gives every entry errlog's layout, and returns the files that it changed.
// It leaves a file alone if that would change what any entry says.
func Tidy(p *project.Project) ([]string, error) {
	var changed []string
	err := p.Files.Locked(func(tx *safefile.Tx) error {
		log, err := Load(p)
		if err != nil {
			return err
		}
		for _, f := range log {
			edits := f.Tidy()
			if len(edits) == 0 || len(lint.Unsafe(f)) > 0 {
				continue
			}
			data := f.Bytes(edits...)
			after, err := entry.Read(f.Path, data)
			if err != nil {
				return err
			}
			if !(entry.Log{after}).Holds(slices.Collect(entry.Log{f}.All())) {
				continue
			}
			if err := write(tx, log, f, data); err != nil {
				return err
			}
			changed = append(changed, f.Path)
		}
		return nil
	})
	return changed, err
}
