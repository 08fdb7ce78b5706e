package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/huh/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// entryForm asks for an entry's main fields. It checks each as it is typed,
// since a refusal afterwards would lose them all.
type entryForm struct {
	*huh.Form
	shown, typed entry.Values
}

// newEntryForm fills the form in with v. The entry that is being edited, if
// any, may keep its AREA and a status that the settings do not have.
func newEntryForm(v entry.Values, edited *entry.Entry, log entry.Log, statuses []string) *entryForm {
	f := &entryForm{shown: entry.Values{Area: text.Line(v.Area), Error: v.Error, Cause: v.Cause, Status: strings.ToUpper(v.Status)}}
	if v.HasFix() {
		f.shown.Fix = v.Fix
	}
	// A text area turns tabs into spaces and the like, which is no edit of the user's.
	for _, value := range []*string{&f.shown.Error, &f.shown.Cause, &f.shown.Fix} {
		area := textarea.New()
		area.SetValue(*value)
		*value = area.Value()
	}
	f.typed = f.shown
	f.typed.Status = cmp.Or(f.typed.Status, entry.Open)

	checkArea := func(area string) error {
		if same := log.WithArea(area); len(same) > 0 && !slices.Contains(same, edited) {
			return errors.New("logged already: see errlog reopen " + entry.Current(same).ID())
		}
		return checkValue("AREA", area)
	}
	checkStatus := func(status string) error {
		if !slices.Contains(statuses, status) && (edited == nil || status != edited.Status) {
			return errors.New("unknown status")
		}
		return nil
	}
	choices := statuses
	if !slices.Contains(choices, f.typed.Status) {
		choices = append([]string{f.typed.Status}, choices...)
	}
	// Where TERM=dumb makes the form plain questions, no answer keeps the value.
	lines := func(name, help string, value *string) huh.Field {
		return huh.NewText().Title(name + ": " + help).Lines(2).ExternalEditor(false).Value(value).
			Validate(func(s string) error { return checkValue(name, cmp.Or(s, *value)) })
	}
	f.Form = huh.NewForm(huh.NewGroup(
		huh.NewInput().Title("AREA: what broke, briefly").Value(&f.typed.Area).
			Validate(func(s string) error { return checkArea(cmp.Or(s, f.typed.Area)) }),
		lines(entry.FieldError, "what you saw", &f.typed.Error),
		lines(entry.FieldCause, "why it happened", &f.typed.Cause),
		lines(entry.FieldFix, "the mend, if known", &f.typed.Fix),
		huh.NewSelect[string]().Title(entry.FieldStatus).Inline(true).Options(huh.NewOptions(choices...)...).
			Value(&f.typed.Status).Validate(checkStatus),
	))
	return f
}

func checkValue(name, value string) error {
	switch {
	case name != entry.FieldFix && strings.TrimSpace(value) == "":
		return errors.New(name + " is needed")
	case len(value) > entry.MaxValue:
		return errors.New(name + " is over the limit of " + text.Size(entry.MaxValue))
	}
	return secret.Check(name, name+": "+value)
}

// ask shows the form, and returns the fields that were changed in it.
func (f *entryForm) ask() (entry.Values, error) {
	// Left to itself, huh makes a form that scrolls one row too tall, and hides the title.
	const needed = 20
	if _, rows := windowSize(); rows < needed {
		f.WithHeight(rows - 1)
	}
	err := f.Run()
	if errors.Is(err, huh.ErrUserAborted) {
		err = errors.New("cancelled; nothing was written")
	}
	return f.changes(), err
}

func (f *entryForm) changes() entry.Values {
	changed := func(shown, typed string) string {
		if typed == shown {
			return ""
		}
		return cmp.Or(strings.TrimSpace(typed), entry.Pending) // only FIX can be left empty
	}
	return entry.Values{
		Area: changed(f.shown.Area, f.typed.Area), Error: changed(f.shown.Error, f.typed.Error),
		Cause: changed(f.shown.Cause, f.typed.Cause), Fix: changed(f.shown.Fix, f.typed.Fix),
		Status: changed(f.shown.Status, f.typed.Status),
	}
}
