package entry

// This file is the one table of an entry's fields. The parser, the writer, merging,
// JSON, the flags, the form and the MCP tools all go by it.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The names of the fields that errlog reads. AREA stands in the header.
const (
	FieldArea   = "AREA"
	FieldError  = "ERROR"
	FieldCause  = "CAUSE"
	FieldFix    = "FIX"
	FieldStatus = "STATUS"
	FieldFiles  = "FILES"
	FieldTried  = "TRIED"
	FieldSeen   = "SEEN"
	FieldLesson = "LESSON"
	FieldForbid = "FORBID"
	FieldTest   = "TEST"
	FieldOutput = "OUTPUT"
	FieldCommit = "COMMIT"
)

// Values is what an entry says. A field's JSON key is its name in lower case.
type Values struct {
	Date   string   `json:"date"` // as 2027-01-02, or Always, or a tag that is neither, as typed
	Area   string   `json:"area"`
	Error  string   `json:"error"`
	Cause  string   `json:"cause"`
	Fix    string   `json:"fix"`
	Status string   `json:"status"` // its first word, in upper case
	Files  []string `json:"files"`
	Tried  []string `json:"tried"`
	Seen   []string `json:"seen"`
	Lesson string   `json:"lesson"`
	Forbid []string `json:"forbid"`
	Test   []string `json:"test"` // as written; Tests reads them
	Output string   `json:"output"`
	Commit []string `json:"commit"` // as written; CommitIDs reads them
}

// Spec describes one field.
type Spec struct {
	Name string
	// Text or List gives the field's place in Values. The other is nil.
	Text func(*Values) *string
	List func(*Values) *[]string
	// Commas is true of a list that is written on one line. Any other list repeats the field.
	Commas bool
	// Replaced is true of a list that an edit replaces. It adds to any other.
	Replaced bool
	// Required is true of a field that no entry may lack, and Default is what a new entry gets in its place.
	Required bool
	Default  string
	// Lenient is true of a name that older logs may use for a field of their own. It is recognised
	// only where such a field would be, and nothing that it holds is a fault.
	Lenient bool

	// Flag, Placeholder and Help declare its flag, Prompt its question in the form,
	// and ToolHelp its MCP parameter. It has none of those whose text is empty.
	Flag, Placeholder, Help string
	Prompt                  string
	ToolHelp                string

	read func(string) string // gives a value, or an item of a list, its usual form
}

// specs is in the order in which errlog writes the fields.
var specs = []Spec{
	{
		Name: FieldArea, Text: func(v *Values) *string { return &v.Area }, Required: true,
		Flag: "area", Placeholder: "TEXT", Help: "What broke, in a few words. A commit names the entry by it.",
		Prompt: "what broke, briefly", ToolHelp: "what broke, in a few words; commits name the entry by this",
	},
	{
		Name: FieldError, Text: func(v *Values) *string { return &v.Error }, Required: true,
		Flag: "error", Placeholder: "TEXT", Help: "The symptom, such as the error message.",
		Prompt: "what you saw", ToolHelp: "the symptom, with the error message as it was printed",
	},
	{
		Name: FieldCause, Text: func(v *Values) *string { return &v.Cause }, Required: true,
		Flag: "cause", Placeholder: "TEXT", Help: "Why it happened.",
		Prompt: "why it happened", ToolHelp: "why it happened",
	},
	{
		Name: FieldFix, Text: func(v *Values) *string { return &v.Fix }, Default: Pending,
		Flag: "fix", Placeholder: "TEXT", Help: "What mends it.",
		Prompt: "the mend, if known", ToolHelp: "what mends it, if that is known yet; a resolved entry needs one",
	},
	{
		Name: FieldStatus, Text: func(v *Values) *string { return &v.Status }, Required: true, Default: Open, read: plainStatus,
		Flag: "status", Placeholder: "WORD", Help: "FIXED, PARTIAL, OPEN, MITIGATED or WORKAROUND.",
		Prompt: "how it stands", ToolHelp: "OPEN, FIXED, PARTIAL, MITIGATED or WORKAROUND",
	},
	{
		Name: FieldFiles, List: func(v *Values) *[]string { return &v.Files }, Commas: true, Replaced: true,
		Flag: "file", Placeholder: "PATH", Help: "A file or pattern that the error concerns. May repeat.",
		ToolHelp: "the files or patterns that it concerns, from the repository's root",
	},
	{
		Name: FieldTried, List: func(v *Values) *[]string { return &v.Tried },
		Flag: "tried", Placeholder: "TEXT", Help: "An attempt that failed. May repeat.",
		ToolHelp: "attempts that did not work",
	},
	{Name: FieldSeen, List: func(v *Values) *[]string { return &v.Seen }, Commas: true, read: plainDate},
	{
		Name: FieldLesson, Text: func(v *Values) *string { return &v.Lesson },
		Flag: "lesson", Placeholder: "TEXT", Help: "The rule to follow from now on.",
		ToolHelp: "the rule to follow from now on, in one line",
	},
	{
		Name: FieldForbid, List: func(v *Values) *[]string { return &v.Forbid },
		Flag: "forbid", Placeholder: "REGEXP", Help: "What lines added to those files may not match. May repeat.",
	},
	{
		Name: FieldTest, List: func(v *Values) *[]string { return &v.Test }, Lenient: true,
		Flag: "test", Placeholder: "PATH[::NAME]", Help: "A test that guards the fix. errlog prove finds and checks it. May repeat.",
		ToolHelp: "tests that fail without the fix, as path::name; the command errlog prove finds and checks them",
	},
	{
		Name: FieldOutput, Text: func(v *Values) *string { return &v.Output }, Lenient: true,
		Flag: "output", Placeholder: "FILE|-", Help: "What the failing command printed. Its key lines are kept, with secrets and home folders masked.",
		ToolHelp: "what the failing command printed; only its key lines are kept",
	},
	{
		Name: FieldCommit, List: func(v *Values) *[]string { return &v.Commit }, Lenient: true,
		Flag: "commit", Placeholder: "REV", Help: "A commit, made already, that fixed it. May repeat.",
		ToolHelp: "ids of commits, made already, that fixed it",
	},
}

// bodySpecs is those of the fields below the header.
var bodySpecs = specs[1:]

// Specs lists the fields in the order in which errlog writes them. The caller must not change the list.
func Specs() []Spec { return specs }

// rank is a field's index in bodySpecs, or -1.
func rank(name string) int {
	for i := range bodySpecs {
		if bodySpecs[i].Name == name {
			return i
		}
	}
	return -1
}

// IsLenient reports whether the field of this name is Lenient.
func IsLenient(name string) bool { return rank(name) >= 0 && bodySpecs[rank(name)].Lenient }

// Key is the field's name in JSON.
func (s *Spec) Key() string { return strings.ToLower(s.Name) }

// Optional reports whether an entry is complete without the field, so that it may be cleared.
func (s *Spec) Optional() bool { return !s.Required && s.Default == "" }

// set stores a field that was read.
func (s *Spec) set(v *Values, value string) {
	switch {
	case value == "":
	case s.Commas:
		list := s.List(v)
		known := len(*list)
		*list = appendItems(*list, value)
		for i := known; s.read != nil && i < len(*list); i++ {
			(*list)[i] = s.read((*list)[i])
		}
	case s.List != nil:
		*s.List(v) = append(*s.List(v), value)
	case s.read != nil:
		*s.Text(v) = s.read(value)
	default:
		*s.Text(v) = value
	}
}

// get gives a field's values as they are written, one for each time it stands.
func (s *Spec) get(v *Values) []string {
	var value string
	switch {
	case s.Commas:
		value = strings.Join(*s.List(v), ", ")
	case s.List != nil:
		return *s.List(v)
	default:
		value = *s.Text(v)
	}
	if value == "" {
		return nil
	}
	return []string{value}
}

func (s *Spec) equal(v, w *Values) bool {
	if s.List != nil {
		return slices.Equal(*s.List(v), *s.List(w))
	}
	return *s.Text(v) == *s.Text(w)
}

// Each yields each field that has a value, by name, the AREA first.
func (v *Values) Each(yield func(name, value string) bool) {
	for i := range specs {
		for _, value := range specs[i].get(v) {
			if !yield(specs[i].Name, value) {
				return
			}
		}
	}
}

// Equal reports whether two entries say the same.
func (v *Values) Equal(w *Values) bool {
	for i := range specs {
		if !specs[i].equal(v, w) {
			return false
		}
	}
	return v.Date == w.Date
}

// Overlay sets each field that has a value in change. It adds to a list, unless that is one that is Replaced.
func (v *Values) Overlay(change *Values) {
	for _, s := range specs {
		if s.List == nil {
			*s.Text(v) = cmp.Or(*s.Text(change), *s.Text(v))
			continue
		}
		list := slices.Clone(*s.List(v))
		if s.Replaced && len(*s.List(change)) > 0 {
			list = nil
		}
		for _, item := range *s.List(change) {
			if !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		*s.List(v) = list
	}
}

// Clear empties an Optional field, named in any case.
func (v *Values) Clear(name string) error {
	var optional []string
	for _, s := range specs {
		switch {
		case !s.Optional():
		case !strings.EqualFold(s.Name, name):
			optional = append(optional, s.Name)
		case s.List != nil:
			*s.List(v) = nil
			return nil
		default:
			*s.Text(v) = ""
			return nil
		}
	}
	return fmt.Errorf("%s cannot be cleared: only %s can", name, strings.Join(optional, ", "))
}
