package text

import "strings"

// Among reports whether word is one of a space-separated list. It is for
// short, fixed lists such as a command's options, which read best as one string.
func Among(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}
