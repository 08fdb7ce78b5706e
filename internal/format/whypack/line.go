package whypack

import "strings"

// heading returns a Markdown heading's level and text, or level 0.
func heading(line string) (level int, title string) {
	marked := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(marked, "#")
	// Some keyboards put a no-break space after a #.
	if title = strings.TrimSpace(rest); len(line)-len(marked) > 3 || title == "" || strings.HasPrefix(rest, title) {
		return 0, ""
	}
	return len(marked) - len(rest), title
}

var labels = [...]string{"status", "touches", "risk", "considered/rejected", "reviewer attention", "supersedes", "reviewed"}

// labelOf splits a field's line into its label, in lower case, and its value.
// It also knows the label as a list item or in bold.
func labelOf(line string) (label, value string) {
	plain := strings.TrimLeft(line, "-* ")
	colon := strings.IndexByte(plain[:min(len(plain), 24)], ':')
	if colon < 0 {
		return "", ""
	}
	name, value := strings.TrimRight(plain[:colon], "* "), plain[colon+1:]
	name = strings.ReplaceAll(name, "\u00a0", " ")
	if strings.Count(line[:len(line)-len(value)], "**") == 1 {
		value = strings.TrimPrefix(value, "**")
	}
	for _, label := range labels {
		if len(name) == len(label) && strings.EqualFold(name, label) {
			return label, strings.TrimSpace(value)
		}
	}
	return "", ""
}

// IsField reports whether a line of a decision would be read as one of its fields.
func IsField(line string) bool {
	label, _ := labelOf(line)
	return label != ""
}

func startsWithField(text string) bool {
	line, _, _ := strings.Cut(strings.TrimLeft(text, " \t\r\n"), "\n")
	label, _ := labelOf(line)
	return label == "status" || label == "touches"
}

func parseStatus(value string) (status, note string) {
	const spaced = "agent initiated"
	value = strings.ReplaceAll(value, "\u00a0", " ")
	if len(value) >= len(spaced) && strings.EqualFold(value[:len(spaced)], spaced) {
		value = AgentInitiated + value[len(spaced):]
	}
	end := strings.IndexAny(value, " \t—–:,;.")
	if end < 0 {
		end = len(value)
	}
	return strings.ToLower(value[:end]), strings.TrimLeft(value[end:], " \t—–:,;.-")
}

func appendTouches(touches []string, value string) []string {
	if strings.EqualFold(value, "(unspecified)") {
		return touches
	}
	sep, quoted := ",", strings.Count(value, "`") >= 2
	if quoted {
		sep = "`"
	}
	// Between backticks, every other part is the text that joins the paths.
	keep := !quoted
	for part := range strings.SplitSeq(value, sep) {
		if part = strings.Trim(part, " \t\u00a0`"); keep && part != "" {
			touches = append(touches, part)
		}
		keep = !quoted || !keep
	}
	return touches
}
