package start

import (
	"strings"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/internal/text"
)

// section is a list whose items are written only if there is room for them.
type section struct {
	title     string
	count     int
	one, many string // what an item is called
	more      string // where the rest can be seen
	item      func(i int) string
}

// fit writes as much of each section as the budget allows, and says what it left
// out. The section with the least so far goes next, so a long one cannot crowd out the others.
func fit(head string, budget int, sections []section) string {
	length := utf8.RuneCountInString
	closing := func(shown []int) string {
		var parts []string
		for i, s := range sections {
			if shown[i] < s.count {
				parts = append(parts, text.Count(s.count-shown[i], s.one, s.many)+" ("+text.Clip(s.more, 40)+")")
			}
		}
		if len(parts) == 0 {
			return ""
		}
		return "\nLeft out: " + strings.Join(parts, ", ") + ".\n"
	}
	shown, bodies, full := make([]int, len(sections)), make([]string, len(sections)), make([]bool, len(sections))
	left := budget - length(closing(shown))
	if length(head) > left {
		head = text.Clip(head, left-1) + "\n"
	}
	left -= length(head)
	for {
		next := -1
		for i, s := range sections {
			if !full[i] && shown[i] < s.count && (next < 0 || len(bodies[i]) < len(bodies[next])) {
				next = i
			}
		}
		if next < 0 {
			return head + strings.Join(bodies, "") + closing(shown)
		}
		item := sections[next].item(shown[next])
		if shown[next] == 0 {
			item = "\n" + sections[next].title + ":\n" + item
		}
		full[next] = length(item) > left
		if !full[next] {
			bodies[next] += item
			shown[next]++
			left -= length(item)
		}
	}
}
