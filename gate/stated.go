package gate

// This file tells words that explain from words that only fill a field.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/errlog-dev/errlog/entry"
)

// placeholders are as entry.Key writes them. "text" and "reason" are what errlog's own hints print.
var placeholders = []string{
	"text", "reason", "cause", "root cause", "placeholder", "xxx", "todo", "tbd", "tba", "tbc", "to be determined", "pending",
	"n a", "na", "none", "null", "nil", "unknown", "unknown cause", "cause unknown", "root cause unknown", "unclear", "not recorded",
	"not known", "not known yet", "not yet known", "not sure", "unsure", "no idea", "idk", "investigating", "under investigation",
}

func isPlaceholder(value string) bool {
	return !strings.ContainsFunc(value, unicode.IsLetter) || slices.Contains(placeholders, entry.Key(value))
}

// Reason is the value of a trailer that has to give a reason, or nothing if it gives none in words.
func (m Message) Reason(trailer string) string {
	if reason := m.Trailer(trailer); !isPlaceholder(reason) {
		return reason
	}
	return ""
}

// lack says why no fix can land on an entry, or nothing if one can.
func lack(e *entry.Entry) string {
	switch cause := entry.Key(e.Cause); {
	case e.Error == "" || e.Cause == "":
		return "lacks its ERROR or its CAUSE"
	case isPlaceholder(e.Cause):
		return "does not say what went wrong: its CAUSE is " + brief(e.Cause)
	case cause == entry.Key(e.Area):
		return "does not say what went wrong: its CAUSE repeats its AREA"
	case cause == entry.Key(e.Error):
		return "does not say what went wrong: its CAUSE repeats its ERROR"
	}
	return ""
}
