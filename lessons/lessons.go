// Package lessons groups logged errors by cause, and says what each group teaches.
//
// The result depends on the entries alone: not on their order, nor on the clock.
package lessons

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text"
)

// Lesson is one cause, and what to do about it.
type Lesson struct {
	Title   string   `json:"title"`
	Lesson  string   `json:"lesson"`
	Entries []string `json:"entries"` // ids, the latest first
	Files   []string `json:"files"`   // the most often named first
	Times   int      `json:"times"`   // its entries and their returns
	Last    string   `json:"last"`    // the latest of their dates, if any

	weight float64
}

// Find returns the lessons, the most pressing first. An entry that stands alone
// is one only if it has a LESSON or has come back. One that records a feature or a
// chore is part of none.
func Find(entries []*entry.Values) []Lesson {
	sorted := slices.DeleteFunc(slices.Clone(entries), isChore)
	slices.SortFunc(sorted, func(a, b *entry.Values) int {
		if a.Date != b.Date {
			return strings.Compare(b.Date, a.Date)
		}
		return cmp.Or(strings.Compare(a.Area, b.Area), strings.Compare(a.Cause, b.Cause))
	})
	var newest string
	for _, e := range sorted {
		newest = max(newest, slices.Max(occurrences(e)))
	}

	c := newCorpus(sorted)
	var found []Lesson
	for _, members := range c.groups() {
		if e := sorted[members[0]]; len(members) > 1 || e.Lesson != "" || len(e.Seen) > 0 {
			found = append(found, c.lesson(members, newest))
		}
	}
	slices.SortStableFunc(found, func(a, b Lesson) int { return cmp.Compare(b.weight, a.weight) })
	return found
}

// occurrences lists the day on which an error was logged, and each on which it
// came back. A day is empty where there is no date, as for "always".
func occurrences(e *entry.Values) []string {
	days := append([]string{e.Date}, e.Seen...)
	for i, day := range days {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			days[i] = ""
		}
	}
	return days
}

// recency weighs one occurrence: 1 on the log's newest day, sinking towards a
// quarter. So a cause that recurred often is never quite forgotten.
func recency(day, newest string) float64 {
	const halfLife, floor = 90 * 24 * time.Hour, 0.25
	from, err := time.Parse(time.DateOnly, day)
	if err != nil {
		return 1
	}
	to, _ := time.Parse(time.DateOnly, newest)
	return floor + (1-floor)*math.Exp2(-float64(to.Sub(from))/float64(halfLife))
}

func (c *corpus) lesson(members []int32, newest string) Lesson {
	l := Lesson{Files: []string{}}
	var stated []string
	named := map[string]int{}
	for _, m := range members {
		e := c.entries[m]
		l.Entries = append(l.Entries, e.ID())
		for _, day := range occurrences(e) {
			l.Times++
			l.weight += recency(day, newest)
			l.Last = max(l.Last, day)
		}
		for _, f := range e.Files {
			named[f]++
			if named[f] == 1 {
				l.Files = append(l.Files, f)
			}
		}
		if e.Lesson != "" && len(stated) < mostStated {
			rule := sentence(text.Line(e.Lesson))
			if !slices.ContainsFunc(stated, func(s string) bool { return strings.EqualFold(s, rule) }) {
				stated = append(stated, rule)
			}
		}
	}
	slices.SortStableFunc(l.Files, func(a, b string) int { return named[b] - named[a] })
	example := c.mostTypical(members)
	l.weight *= chanceOfReturn(example, l.Times)
	l.Title = text.Line(example.Area)
	l.Lesson = cmp.Or(strings.Join(stated, " "), advice(example))
	return l
}

// mostTypical picks the entry that is most like the rest of its group. Entries
// with a LESSON are preferred, and then those with a fix.
func (c *corpus) mostTypical(members []int32) *entry.Values {
	choice := slices.DeleteFunc(slices.Clone(members), func(m int32) bool { return c.entries[m].Lesson == "" })
	if len(choice) == 0 {
		choice = slices.DeleteFunc(slices.Clone(members), func(m int32) bool { return !c.entries[m].HasFix() })
	}
	if len(choice) == 0 {
		choice = members
	}
	best, bestSum := choice[0], float32(0)
	for _, m := range sample(choice) {
		var sum float32
		for _, other := range sample(members) {
			if other != m && len(members) > 2 {
				sum += c.likeness(m, other)
			}
		}
		if sum > bestSum {
			best, bestSum = m, sum
		}
	}
	return c.entries[best]
}
