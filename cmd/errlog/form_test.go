package main

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	tea "charm.land/bubbletea/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
)

func TestEntryForm(t *testing.T) {
	log := entry.Log{entry.Parse("errors.txt", "[2027-01-02] AREA: total is off\n  ERROR: want\t2\n  CAUSE: rounding\n  FIX: x\n  STATUS: WONTFIX.\n"+
		"[2027-01-02] AREA: total is off again\n  ERROR: e\n  CAUSE: c\n  STATUS: OPEN.\n")}
	first := slices.Collect(log.All())[0]
	const area, cause, fix, fields = 0, 2, 3, 5
	for name, c := range map[string]struct {
		filled  entry.Values
		edited  *entry.Entry
		keys    map[int]tea.Msg
		want    entry.Values
		refusal string
	}{
		"a tab and an unknown status are kept": {filled: first.Values, edited: first},
		"only the edited field changes": {
			filled: first.Values, edited: first, keys: map[int]tea.Msg{cause: tea.PasteMsg{Content: " twice"}},
			want: entry.Values{Cause: "rounding twice"},
		},
		"an emptied FIX is pending": {
			filled: first.Values, edited: first, keys: map[int]tea.Msg{fix: tea.KeyPressMsg{Code: tea.KeyBackspace}},
			want: entry.Values{Fix: entry.Pending},
		},
		"another entry's AREA is refused": {
			filled: first.Values, edited: first, keys: map[int]tea.Msg{area: tea.PasteMsg{Content: " again"}},
			refusal: "logged already: see errlog reopen " + slices.Collect(log.All())[1].ID(),
		},
		"an emptied CAUSE is refused": {
			filled: entry.Values{Area: "new", Error: "e", Cause: "c"}, keys: map[int]tea.Msg{cause: tea.KeyPressMsg{Code: tea.KeyBackspace}},
			refusal: "CAUSE is needed",
		},
		"a new entry is OPEN": {
			filled: entry.Values{Area: "new", Error: "e"}, keys: map[int]tea.Msg{cause: tea.PasteMsg{Content: "c"}},
			want: entry.Values{Cause: "c", Status: entry.Open},
		},
		"a new entry needs a cause":        {filled: entry.Values{Area: "new", Error: "e"}, refusal: "CAUSE is needed"},
		"a mistyped --status is not FIXED": {filled: entry.Values{Area: "new", Error: "e", Cause: "c", Status: "opn"}, refusal: "unknown status"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newEntryForm(c.filled, c.edited, log, gate.DefaultSettings().Log.Statuses)
			f.Init()
			for i := range fields {
				field := f.GetFocusedField()
				if key, ok := c.keys[i]; ok {
					field.Update(key)
				}
				if field.Blur(); field.Error() != nil {
					if field.Error().Error() != c.refusal {
						t.Fatalf("refused with %q, want %q", field.Error(), c.refusal)
					}
					return
				}
				f.NextField()
			}
			if got := f.changes(); c.refusal != "" || !got.Equal(&c.want) {
				t.Errorf("got the changes %+v, want %+v and the refusal %q", got, c.want, c.refusal)
			}
		})
	}
}

func TestPlainQuestionsKeepValues(t *testing.T) {
	f := newEntryForm(entry.Values{Area: "new", Error: "e", Cause: "c", Fix: "f", Status: entry.Fixed}, nil, nil, gate.DefaultSettings().Log.Statuses)
	// A byte at a time, since each question has a buffer of its own.
	f.WithAccessible(true).WithInput(iotest.OneByteReader(strings.NewReader("\n\nbetter\n\n\n"))).WithOutput(io.Discard)
	if got, err := f.ask(); err != nil || !got.Equal(&entry.Values{Cause: "better"}) {
		t.Errorf("got the changes %+v, %v; want only CAUSE", got, err)
	}
}
