// Package markdown finds the fenced code in a Markdown text, where a line that
// looks like a heading or a marker is only an example.
package markdown

import (
	"slices"
	"strings"
)

// Code is the fenced code blocks of a text.
type Code struct {
	blocks []block
	// Unclosed is the line number of the first fence that nothing closes, or 0.
	// Such a fence counts as plain text, or it would hide the rest of the file.
	Unclosed int
}

// block is the offsets of a code block, with both of its fence lines.
type block struct{ start, end int }

// FindCode reads a text's fences.
func FindCode(src string) Code {
	var code Code
	unclosed := map[byte]bool{} // so that no second search runs to the end in vain
	next, number, end := 0, 0, 0
	for line := range strings.Lines(src) {
		start := next
		next += len(line)
		number++
		fence := Fence(strings.TrimPrefix(line, "\ufeff"))
		if fence == "" || start < end || unclosed[fence[0]] {
			continue
		}
		if length := upToClosing(src[next:], fence); length > 0 {
			end = next + length
			code.blocks = append(code.blocks, block{start, end})
			continue
		}
		unclosed[fence[0]] = true
		if code.Unclosed == 0 {
			code.Unclosed = number
		}
	}
	return code
}

// Covers reports whether the byte at an offset is in a code block.
func (c Code) Covers(offset int) bool {
	i, _ := slices.BinarySearchFunc(c.blocks, offset+1, func(b block, at int) int { return b.end - at })
	return i < len(c.blocks) && c.blocks[i].start <= offset
}

// Fence returns the run of backticks or tildes with which a line would open a code block, or "".
func Fence(line string) string {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(rest, "`") {
		return "" // a code span
	}
	return line[:len(line)-len(rest)]
}

// upToClosing returns the length of src up to and with the line that closes a fence, or 0.
func upToClosing(src, fence string) int {
	length := 0
	for line := range strings.Lines(src) {
		length += len(line)
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
			return length
		}
	}
	return 0
}
