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
	if !v.HasFix() {
		v.Fix = ""
	}
	v.Area, v.Status = text.Line(v.Area), strings.ToUpper(v.Status)
	f := new(entryForm)
	for _, spec := range prompted() {
		// A text area turns tabs into spaces and the like, which is no edit of the user's.
		area := textarea.New()
		area.SetValue(*spec.Text(&v))
		*spec.Text(&f.shown) = area.Value()
	}
	f.typed = f.shown
	f.typed.Status = cmp.Or(f.typed.Status, entry.Open)

	checkArea := func(area string) error {
		if same := log.WithArea(area); len(same) > 0 && !slices.Contains(same, edited) {
			return errors.New("logged already: see errlog reopen " + entry.Current(same).ID())
		}
		return nil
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
	var fields []huh.Field
	for _, spec := range prompted() {
		title, value := spec.Name+": "+spec.Prompt, spec.Text(&f.typed)
		// Where TERM=dumb makes the form plain questions, no answer keeps the value.
		check := func(answer string) error {
			answer = cmp.Or(answer, *value)
			if spec.Name == entry.FieldArea {
				return cmp.Or(checkArea(answer), checkValue(spec, answer))
			}
			return checkValue(spec, answer)
		}
		switch spec.Name {
		case entry.FieldArea:
			fields = append(fields, huh.NewInput().Title(title).Value(value).Validate(check))
		case entry.FieldStatus:
			status := huh.NewSelect[string]().Title(spec.Name).Inline(true).Options(huh.NewOptions(choices...)...)
			fields = append(fields, status.Value(value).Validate(checkStatus))
		default:
			fields = append(fields, huh.NewText().Title(title).Lines(2).ExternalEditor(false).Value(value).Validate(check))
		}
	}
	f.Form = huh.NewForm(huh.NewGroup(fields...))
	return f
}

func prompted() []entry.Spec {
	return slices.DeleteFunc(slices.Clone(entry.Specs()), func(s entry.Spec) bool { return s.Prompt == "" })
}

func checkValue(spec entry.Spec, value string) error {
	name := spec.Name
	switch {
	case spec.Required && strings.TrimSpace(value) == "":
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
	var change entry.Values
	for _, spec := range prompted() {
		if typed := *spec.Text(&f.typed); typed != *spec.Text(&f.shown) {
			*spec.Text(&change) = cmp.Or(strings.TrimSpace(typed), spec.Default)
		}
	}
	return change
}
