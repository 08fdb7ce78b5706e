package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
)

// OldDays is the age at which an error that is still open needs attention.
const OldDays = 30

// summarize fills in all that follows from the rows.
func (r *Report) summarize(rows []*Row, used []exemption, now time.Time) {
	slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(b.Date, a.Date) })
	r.Date = now.Format(time.DateOnly)
	r.Entries = where(rows, func(row *Row) bool { return row.within(r.Since) })
	r.Attention = attentionOf(rows, r.Since, now)
	r.Held = heldOf(r.Entries)
	r.HotSpots = hotSpotsOf(r.Entries, r.Since)
	r.Months = monthsOf(r.Entries, used, r.Since)
}

// attentionOf picks from rows that are sorted newest first.
func attentionOf(rows []*Row, since string, now time.Time) Attention {
	old := now.AddDate(0, 0, -OldDays).Format(time.DateOnly)
	a := Attention{
		Undone:   where(rows, func(r *Row) bool { return r.State == undo.Undone }),
		CameBack: where(rows, func(r *Row) bool { return r.recurrences(since) > 0 }),
		OldOpen:  where(rows, func(r *Row) bool { return r.Status != entry.Fixed && r.dated() && r.Date <= old }),
		Stale:    where(rows, func(r *Row) bool { return r.stale }),
	}
	slices.SortStableFunc(a.Undone, func(x, y *Row) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), first(!x.declared(), !y.declared()), cmp.Compare(y.takenOutOn(), x.takenOutOn()))
	})
	slices.SortStableFunc(a.CameBack, func(x, y *Row) int {
		return cmp.Or(first(x.Status != entry.Fixed, y.Status != entry.Fixed), len(y.Seen)-len(x.Seen))
	})
	slices.Reverse(a.OldOpen)
	return a
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func where(rows []*Row, keep func(*Row) bool) []*Row {
	kept := []*Row{}
	for _, r := range rows {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// dated is false of an entry tagged "always".
func (r *Row) dated() bool { return isDate(r.Date) }

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

func (r *Row) declared() bool { return r.TakenOut != nil && r.TakenOut.Declared }

func (r *Row) takenOutOn() string {
	if r.TakenOut == nil {
		return ""
	}
	return r.TakenOut.Date
}

// isFix reports whether the error was ever fixed.
func (r *Row) isFix() bool { return r.Status == entry.Fixed || len(r.Commits) > 0 }

// fixedOn is the date of the latest fix commit, or else of the entry.
func (r *Row) fixedOn() string {
	if len(r.Commits) == 0 {
		return r.Date
	}
	return r.Commits[len(r.Commits)-1].Date
}

func (r *Row) recurrences(since string) int {
	n := 0
	for _, date := range r.Seen {
		if date >= since {
			n++
		}
	}
	return n
}

// within reports whether the error was logged, was fixed or came back since a date.
func (r *Row) within(since string) bool {
	return r.Date >= since || r.fixedOn() >= since || r.recurrences(since) > 0
}

func heldOf(rows []*Row) Held {
	var h Held
	states := map[undo.State]*int{undo.InPlace: &h.InPlace, undo.Rewritten: &h.Rewritten, undo.Undone: &h.Undone, "": &h.Unknown}
	guards := map[Guard]*int{Proved: &h.Proved, Tested: &h.Tested, Forbidden: &h.Forbidden, Lines: &h.Lines, Unguarded: &h.Unguarded}
	for _, r := range where(rows, (*Row).isFix) {
		h.Fixes++
		if r.Kind == Past {
			h.Past++
		}
		*states[r.State]++
		*guards[r.Guard]++
	}
	return h
}

// exemption is one use of a way past a rule.
type exemption struct{ date, name string }

// longestGap is how many empty months in a row are shown. A longer run comes from a mistyped year, or a clock that was not set.
const longestGap = 120

// monthsOf gives every month from the first that has something to count to the last, the empty ones too.
func monthsOf(rows []*Row, used []exemption, since string) []Month {
	const layout = "2006-01"
	counted := map[string]*Month{}
	count := func(date string, add func(*Month)) {
		if !isDate(date) || date < since {
			return
		}
		name := date[:len(layout)]
		if counted[name] == nil {
			counted[name] = &Month{Month: name, Exemptions: map[string]int{}}
		}
		add(counted[name])
	}
	for _, r := range rows {
		if r.Kind == Past {
			count(r.Date, func(m *Month) { m.PastFixes++ })
		} else if r.isFix() {
			count(r.fixedOn(), func(m *Month) { m.Fixes++ })
		}
		for _, date := range r.Seen {
			count(date, func(m *Month) { m.Recurrences++ })
		}
	}
	for _, e := range used {
		count(e.date, func(m *Month) { m.Exemptions[e.name]++ })
	}
	months := []Month{}
	var next time.Time
	for i, name := range slices.Sorted(maps.Keys(counted)) {
		at, _ := time.Parse(layout, name)
		for i > 0 && next.Before(at) && next.AddDate(0, longestGap, 0).After(at) {
			months = append(months, Month{Month: next.Format(layout), Exemptions: map[string]int{}})
			next = next.AddDate(0, 1, 0)
		}
		months, next = append(months, *counted[name]), at.AddDate(0, 1, 0)
	}
	return months
}
