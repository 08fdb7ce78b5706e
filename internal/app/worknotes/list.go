package worknotes

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/project"
)

// Filter picks notes. Its zero value picks them all.
type Filter struct {
	Tags  []string // a note needs one of them
	Agent string
	Limit int
}

// List returns notes, the latest first. A merge leaves the file out of that order.
func List(p *project.Project, f Filter) ([]ailog.Note, []ailog.Problem, error) {
	notes, problems, err := ailog.Load(p.Files)
	type dated struct {
		note *ailog.Note
		time time.Time
	}
	var picked []dated
	for i := len(notes) - 1; i >= 0; i-- {
		if n := &notes[i]; (len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, n.HasTag)) && (f.Agent == "" || strings.EqualFold(n.Agent, f.Agent)) {
			picked = append(picked, dated{n, n.Time()})
		}
	}
	slices.SortStableFunc(picked, func(a, b dated) int { return b.time.Compare(a.time) })
	if f.Limit > 0 {
		picked = picked[:min(len(picked), f.Limit)]
	}
	list := make([]ailog.Note, len(picked))
	for i, d := range picked {
		list[i] = *d.note
	}
	return list, problems, err
}

// Stats sums up the log.
type Stats struct {
	File     string         `json:"file"`
	Storage  string         `json:"storage"`
	Entries  int            `json:"entries"`
	Embedded int            `json:"embedded"` // notes with an inline vector
	First    string         `json:"first"`
	Last     string         `json:"last"`
	Agents   map[string]int `json:"agents"`
	Tags     map[string]int `json:"tags"`
}

// Count sums up the project's log.
func Count(p *project.Project) (Stats, []ailog.Problem, error) {
	settings, err := ailog.LoadSettings(p.Files)
	if err != nil {
		return Stats{}, nil, err
	}
	notes, problems, err := ailog.Load(p.Files)
	s := Stats{File: p.Files.Path(ailog.File), Storage: settings.Storage, Entries: len(notes), Agents: map[string]int{}, Tags: map[string]int{}}
	var first, last time.Time
	for i := range notes {
		n := &notes[i]
		s.Agents[cmp.Or(n.Agent, "unknown")]++
		for _, tag := range n.Tags {
			s.Tags[tag]++
		}
		if n.HasVector() {
			s.Embedded++
		}
		t := n.Time()
		if t.After(last) {
			last = t
		}
		if first.IsZero() || !t.IsZero() && t.Before(first) {
			first = t
		}
	}
	if !first.IsZero() {
		s.First, s.Last = first.Format(time.DateOnly), last.Format(time.DateOnly)
	}
	return s, problems, err
}
