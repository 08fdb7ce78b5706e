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

// addCommand keeps a command's first line: a here-document below it is a file's contents.
func (r *Record) addCommand(command string) {
	if first, _, _ := strings.Cut(strings.TrimSpace(command), "\n"); first != "" {
		r.add(Action, "ran "+first)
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

// withoutTags removes the blocks that a host wraps in the named tags and puts
// among the user's words.
func withoutTags(text string, tags ...string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	for _, tag := range tags {
		var kept strings.Builder
		for open := true; open; {
			var before string
			if before, text, open = strings.Cut(text, "<"+tag+">"); open {
				if _, after, closed := strings.Cut(text, "</"+tag+">"); closed || strings.TrimSpace(before) == "" {
					text = after
				} else {
					before, text, open = before+"<"+tag+">"+text, "", false
				}
			}
			kept.WriteString(before)
		}
		text = kept.String()
	}
	return text
}

func timeOf(value gjson.Result) time.Time {
	t, _ := time.Parse(time.RFC3339, value.Str) // a record without a time has the zero time
	return t
}
