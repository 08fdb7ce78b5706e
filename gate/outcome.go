package gate

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
)

// Outcome is what history says of an entry, whatever its STATUS does. The ids have eight digits.
type Outcome struct {
	// FixedBy are the fixes that hold, or else the last one that did.
	FixedBy []string `json:"fixed_by,omitempty"`
	// TakenOutBy is set when no fix holds any more.
	TakenOutBy string `json:"taken_out_by,omitempty"`
}

// Outcomes sums up fixes, given oldest first, by entry.
func Outcomes(fixes []Fix) map[*entry.Entry]Outcome {
	outcomes := make(map[*entry.Entry]Outcome, len(fixes))
	for _, f := range fixes {
		o := outcomes[f.Entry]
		holds := len(o.FixedBy) > 0 && o.TakenOutBy == ""
		switch {
		case f.Entry == nil, f.cameBack():
			continue
		case f.TakenOut == nil && holds:
			o.FixedBy = append(o.FixedBy, f.Commit[:8])
		case f.TakenOut == nil:
			o = Outcome{FixedBy: []string{f.Commit[:8]}}
		case !holds:
			o = Outcome{FixedBy: []string{f.Commit[:8]}, TakenOutBy: f.TakenOut.Commit[:8]}
		}
		outcomes[f.Entry] = o
	}
	return outcomes
}

// cameBack reports whether the entry was reopened after this fix, and is still open.
func (f Fix) cameBack() bool {
	since := func(then EntryRef) bool { return then.Seen >= len(f.Entry.Seen) }
	return f.Entry.Status != entry.Fixed && len(f.Entry.Seen) > 0 && !slices.ContainsFunc(f.Entries, since)
}

// Describe puts the outcome in a few words. It is empty if there is none.
func (o Outcome) Describe() string {
	if len(o.FixedBy) == 0 {
		return ""
	}
	words := "fixed by " + strings.Join(o.FixedBy[max(0, len(o.FixedBy)-3):], ", ")
	if o.TakenOutBy != "" {
		words += ", taken out by " + o.TakenOutBy
	}
	return words
}

// Contradicts reports whether a status says otherwise: the entry is OPEN though its fix has landed, or FIXED though that is gone.
func (o Outcome) Contradicts(status string) bool {
	if o.TakenOutBy != "" {
		return status == entry.Fixed
	}
	return len(o.FixedBy) > 0 && status == entry.Open
}
