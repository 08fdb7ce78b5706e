package errorlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// Added is the result of Add.
type Added struct {
	Entries []*entry.Entry // as they now stand in the log
	Earlier entry.Log      // the log before
	// Unignored is true if .gitignore was changed so that git sees the entries.
	Unignored bool
}

// Add logs errors, or none if one is refused. Date, FIX and STATUS may be left
// out: they are then today, pending and OPEN. So may ERROR, which is then the message
// in OUTPUT. FILES are from the root.
func Add(ctx context.Context, p *project.Project, drafts ...entry.Values) (Added, error) {
	for i := range drafts {
		v := &drafts[i]
		v.Date = cmp.Or(strings.TrimSpace(v.Date), today())
		if strings.TrimSpace(v.Error) == "" {
			v.Error = signature.Headline(v.Output)
		}
		for _, spec := range entry.Specs() {
			if spec.Default != "" && strings.TrimSpace(*spec.Text(v)) == "" {
				*spec.Text(v) = spec.Default
			}
		}
		if err := validate(p, v, &entry.Values{}); err != nil {
			if len(drafts) > 1 {
				err = fmt.Errorf("entry %d: %w", i+1, err)
			}
			return Added{}, err
		}
	}
	unignored, err := unignoreFolder(ctx, p)
	if err != nil {
		return Added{}, err
	}
	added := Added{Unignored: unignored}
	err = update(p, func(log entry.Log, tx *safefile.Tx) (err error) {
		added.Earlier = log
		if p.Config.Log.Split {
			drafts = unwritten(log, drafts)
		}
		if err := allNew(log, drafts); err != nil {
			return err
		}
		if !p.Config.Log.Split {
			added.Entries, err = insert(tx, log, log.File(p.Config.Log.File), drafts)
			return err
		}
		for i, v := range drafts {
			entries, err := insert(tx, log, log.File(p.Config.Log.Dir()+"/"+fileName(&v)), drafts[i:i+1])
			if err != nil {
				return err
			}
			added.Entries = append(added.Entries, entries...)
		}
		return nil
	})
	return added, err
}

func today() string { return time.Now().Format(time.DateOnly) }

// validate normalizes v, and checks what differs from old: a fault that a person
// typed into one field must not stop the mending of another.
func validate(p *project.Project, v, old *entry.Values) error {
	status := strings.TrimSpace(v.Status)
	if err := v.Normalize(); err != nil {
		return err
	}
	had := map[string]bool{}
	for name, value := range old.Each {
		had[name+value] = true
	}
	for name, value := range v.Each {
		if had[name+value] {
			continue
		}
		// With its name, as lint will see it.
		if err := secret.Check(name, name+": "+value); err != nil {
			return err
		}
		if len(value) > entry.MaxValue {
			return fmt.Errorf("%s is over the limit of %s", name, text.Size(entry.MaxValue))
		}
		if name == entry.FieldForbid {
			if _, err := regexp.Compile(value); err != nil {
				return fmt.Errorf("FORBID does not compile: %w", err)
			}
		}
	}
	if err := secret.Check("the date or STATUS", v.Date+" "+status); err != nil {
		return err
	}
	_, dated := v.Day()
	switch fresh := old.Date == ""; {
	case v.Area == "":
		return errors.New("AREA is empty: say in a few words what broke")
	case v.Error == "" && (fresh || old.Error != ""):
		return errors.New("ERROR is empty: give the symptom")
	case v.Cause == "" && (fresh || old.Cause != ""):
		return errors.New("CAUSE is empty: say why it happened")
	case v.Date != old.Date && !dated && v.Date != entry.Always:
		return fmt.Errorf("%q is not a date that reads one way: write it as 2027-01-02", text.Clip(v.Date, 40))
	case status != old.Status && (!slices.Contains(p.Config.Log.Statuses, v.Status) || len(strings.Fields(status)) > 1):
		return fmt.Errorf("unknown status %q: use %s", text.Clip(status, 40), strings.Join(p.Config.Log.Statuses, ", "))
	}
	return nil
}

// unwritten leaves out what an earlier run wrote before it was cut short between
// two files, so that the same command finishes the job.
func unwritten(log entry.Log, drafts []entry.Values) []entry.Values {
	for i := range drafts {
		if !slices.ContainsFunc(log.WithArea(drafts[i].Area), func(e *entry.Entry) bool { return e.Equal(&drafts[i]) }) {
			return drafts[i:]
		}
	}
	return drafts // nothing was left to do, so this is no second try
}

// allNew refuses an AREA that is taken. One entry with its recurrences tells more than two.
func allNew(log entry.Log, drafts []entry.Values) error {
	keys := map[string]bool{}
	for _, v := range drafts {
		if keys[entry.Key(v.Area)] {
			return fmt.Errorf("the AREA %q is given twice", text.Clip(v.Area, 80))
		}
		keys[entry.Key(v.Area)] = true
		if same := log.WithArea(v.Area); len(same) > 0 {
			return taken(entry.Current(same))
		}
	}
	return nil
}

func taken(e *entry.Entry) error {
	return hint.Add(
		fmt.Errorf("this AREA is logged already, as %s at %s:%d\n  CAUSE: %s", e.Status, e.File.Path, e.Line, text.Clip(text.Line(e.Cause), 200)),
		fmt.Sprintf("if it has come back, run errlog reopen %s; to add to it, errlog edit %[1]s; if it is another error, give it another AREA", e.ID()))
}

// fileName is the same on every branch for the same entry, and differs for different ones.
func fileName(v *entry.Values) string {
	slug := strings.FieldsFunc(entry.Key(v.Area), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(append([]string{v.Date}, slug...), "-")
	return strings.TrimRight(name[:min(len(name), 56)], "-") + "-" + v.ID() + ".txt"
}

func insert(tx *safefile.Tx, log entry.Log, f *entry.File, drafts []entry.Values) ([]*entry.Entry, error) {
	blocks := make([]string, len(drafts))
	for i := range drafts {
		blocks[i] = drafts[i].Format(f.EOL)
	}
	edit := f.Add(strings.Join(blocks, f.EOL))
	if err := write(tx, log, f, f.Bytes(edit)); err != nil {
		return nil, err
	}
	// Reading back only the new lines spares a second parse of the whole file.
	entries := slices.Collect(entry.Log{entry.Parse(f.Path, edit.New)}.All())
	above := f.Lines(f.Text[:edit.Start])
	for _, e := range entries {
		e.Line += above
	}
	return entries, nil
}
