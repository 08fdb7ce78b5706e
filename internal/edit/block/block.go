// Package block keeps a marked run of lines inside a text file that belongs to
// someone else. Every byte outside the markers stays as it is.
package block

import (
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/internal/text/markdown"
)

// Fence is the pair of lines that mark a block.
type Fence struct{ Begin, End string }

// Markdown returns the fence for name as HTML comments.
func Markdown(name string) Fence {
	return Fence{"<!-- " + name + ":begin -->", "<!-- " + name + ":end -->"}
}

// Hash returns the fence for name in files whose comments start with #.
func Hash(name string) Fence {
	return Fence{"# >>> " + name + " managed >>>", "# <<< " + name + " managed <<<"}
}

// span holds the offsets of a block's first line, its body, its last line and
// whatever follows.
type span struct{ start, body, closing, end int }

// find returns the first block that is not an example in Markdown code, or nil. A lone
// marker is an error, since a guess at the other one could swallow the user's text.
func (f Fence) find(src string) (*span, error) {
	var s *span
	var examples markdown.Code
	if strings.HasPrefix(f.Begin, "<!--") {
		examples = markdown.FindCode(src)
	}
	at, number, opened := 0, 0, 0
	for line := range strings.Lines(src) {
		number++
		switch mark := strings.TrimSpace(line); {
		case mark == f.Begin && s == nil:
			s, opened = &span{start: at, body: at + len(line)}, number
		case mark == f.Begin:
			return nil, f.unclosed(opened)
		case mark == f.End && s == nil:
			return nil, fmt.Errorf("line %d: no %q before %q; put it back or delete this line", number, f.Begin, f.End)
		case mark == f.End && examples.Covers(s.start) && examples.Covers(at):
			s = nil
		case mark == f.End:
			s.closing, s.end = at, at+len(line)
			return s, nil
		}
		at += len(line)
	}
	if s != nil {
		return nil, f.unclosed(opened)
	}
	return nil, nil
}

func (f Fence) unclosed(line int) error {
	return fmt.Errorf("line %d: no %q after %q; put it back or delete this line", line, f.End, f.Begin)
}

// Get returns the lines between the markers, with LF line ends.
func (f Fence) Get(src string) (body string, found bool) {
	s, _ := f.find(src)
	if s == nil {
		return "", false
	}
	return strings.ReplaceAll(src[s.body:s.closing], "\r\n", "\n"), true
}

// Set replaces the block's body, or adds the block at the end after a blank line.
func (f Fence) Set(src, body string) (string, error) {
	if s, err := f.find(src); err != nil || s != nil || src == "" {
		return f.SetAt(src, body, 0)
	}
	eol := LineEnd(src)
	if !strings.HasSuffix(src, "\n") {
		// The file still lacks its last newline, so that Remove can restore it.
		return src + eol + eol + strings.TrimSuffix(f.wrap(body, eol), eol), nil
	}
	return src + eol + f.wrap(body, eol), nil
}

// SetAt is Set, but a new block goes at offset, which starts a line. Its
// markers are indented like the first line of body.
func (f Fence) SetAt(src, body string, offset int) (string, error) {
	s, err := f.find(src)
	switch {
	case err != nil:
		return "", err
	case s != nil:
		return src[:s.body] + lines(body, LineEnd(src)) + src[s.closing:], nil
	case offset == len(src) && src != "":
		return f.Set(src, body)
	}
	return src[:offset] + f.wrap(body, LineEnd(src)) + src[offset:], nil
}

// Remove deletes every such block, and the blank line that Set put before it.
func (f Fence) Remove(src string) (string, error) {
	for {
		s, err := f.find(src)
		if s == nil {
			return src, err
		}
		before, after, eol := src[:s.start], src[s.end:], LineEnd(src)
		if after == "" && !strings.HasSuffix(src, "\n") {
			before = strings.TrimSuffix(strings.TrimSuffix(before, eol), eol)
		} else if after == "" && strings.HasSuffix(before, "\n"+eol) {
			before = strings.TrimSuffix(before, eol)
		}
		src = before + after
	}
}

func (f Fence) wrap(body, eol string) string {
	indent := body[:len(body)-len(strings.TrimLeft(body, " "))]
	return indent + f.Begin + eol + lines(body, eol) + indent + f.End + eol
}

func lines(body, eol string) string {
	if body == "" {
		return ""
	}
	return strings.ReplaceAll(strings.TrimSuffix(body, "\n")+"\n", "\n", eol)
}

// LineEnd returns the line end that the first line uses.
func LineEnd(src string) string {
	if first, _, _ := strings.Cut(src, "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}
