package report

import (
	"time"

	"github.com/errlog-dev/errlog/internal/app/journal"
)

// Activity is what errlog did in this clone, as far back as its journal goes.
type Activity struct {
	// From is the date of the first event that is counted.
	From    string `json:"from,omitempty"`
	Stopped []Stop `json:"stopped"`
	Denials int    `json:"denials"`
	Recalls int    `json:"recalls"`
}

// Stop is a commit that the hook refused, once or several times over.
type Stop struct {
	Date    string  `json:"date"`
	Rule    string  `json:"rule"` // of the first refusal
	Tries   int     `json:"tries"`
	Outcome Outcome `json:"outcome"`
}

// Outcome is what came of a refusal.
type Outcome string

// The outcomes.
const (
	Mended   Outcome = "mended"   // a later try passed every rule
	Exempted Outcome = "exempted" // a later try passed by a trailer, or by giving a protection up
	Bypassed Outcome = "bypassed" // a commit was made on the same parent, which the hook did not pass
	Dropped  Outcome = "dropped"  // no commit followed on this branch
)

// activityOf reads the journal's events. madeOn gives when the latest commit on a parent was made.
func activityOf(events []journal.Event, since string, madeOn map[string]time.Time) Activity {
	a := Activity{Stopped: []Stop{}}
	waiting := map[string]int{} // the stop that is still open on each parent
	for _, e := range events {
		date := e.Time.Format(time.DateOnly)
		if date < since {
			continue
		}
		if a.From == "" {
			a.From = date
		}
		i, open := waiting[e.ID]
		switch {
		case e.Kind == journal.Denied:
			a.Denials++
		case e.Kind == journal.Recalled:
			a.Recalls++
		case e.Kind == journal.Stopped && open:
			a.Stopped[i].Tries++
		case e.Kind == journal.Stopped:
			stop := Stop{date, e.Rule, 1, Dropped}
			if !madeOn[e.ID].Before(e.Time) {
				stop.Outcome = Bypassed
			}
			waiting[e.ID] = len(a.Stopped)
			a.Stopped = append(a.Stopped, stop)
		case e.Kind == journal.Passed && open:
			a.Stopped[i].Outcome = Mended
			delete(waiting, e.ID)
		case e.Kind == journal.Exempted && open:
			a.Stopped[i].Outcome = Exempted
			delete(waiting, e.ID)
		}
	}
	return a
}

// Count is the number of stops with an outcome.
func (a Activity) Count(o Outcome) int {
	n := 0
	for _, s := range a.Stopped {
		if s.Outcome == o {
			n++
		}
	}
	return n
}
