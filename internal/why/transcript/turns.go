package transcript

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// add appends a turn, unless its text is blank. The text is copied, or it would keep its whole line in memory.
func (r *Record) add(role Role, text string, files ...string) {
	if text = strings.TrimSpace(text); text != "" {
		r.Turns = append(r.Turns, Turn{Role: role, Text: strings.Clone(text), Files: files})
	}
}

func (r *Record) addEdit(files ...string) {
	if len(files) > 0 && files[0] != "" {
		r.add(Action, "changed", files...)
	}
}

// textOf joins the text of a value that is a string or a list of parts.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, part := range content.Array() {
		if text := part.Get("text").Str; text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

func timeOf(value gjson.Result) time.Time {
	t, _ := time.Parse(time.RFC3339, value.Str) // a record without a time has the zero time
	return t
}
