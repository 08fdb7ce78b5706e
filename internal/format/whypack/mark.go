package whypack

import "strings"

const markOpen, markClose = "<!-- errlog:wrote ", " -->"

// Mark records that the distiller wrote a decision. A decision that differs
// from its mark was edited, and a mark without a decision was deleted. A mark
// holds only hashes: a title that was deleted for privacy must not linger.
type Mark struct {
	Key    string // the title's hash
	Sum    string // the hash of the text as written
	Words  string // a short hash of each word of the title, to know a rewording
	Origin string // the hash of the turn that it came from
	Span   Span
}

// String returns the mark's line, without a line end.
func (m Mark) String() string {
	return markOpen + m.Key + " " + m.Sum + " " + m.Words + " " + m.Origin + markClose
}

func parseMark(line string) (Mark, bool) {
	inner, opened := strings.CutPrefix(line, markOpen)
	inner, closed := strings.CutSuffix(inner, markClose)
	if !opened || !closed || len(strings.Fields(inner)) < 4 {
		return Mark{}, false
	}
	parts := strings.Fields(inner)
	return Mark{Key: parts[0], Sum: parts[1], Words: parts[2], Origin: parts[3]}, true
}
