// Package journal keeps a short record of what errlog did in this clone, for the report.
// It holds times, rule names and ids, and never the text of a message or of output.
// Nothing that it fails to write changes a verdict, so its writers return no error.
package journal

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// Kind is what happened.
type Kind string

// The kinds of event.
const (
	Stopped  Kind = "stopped"  // the commit hook refused a commit
	Passed   Kind = "passed"   // it accepted the next try
	Exempted Kind = "exempted" // it accepted the next try, which gave a reason to pass a rule by
	Denied   Kind = "denied"   // the shell guard denied an agent's tool call
	Recalled Kind = "recalled" // a failure was matched with a logged error
)

// Root stands for the parent of a first commit.
const Root = "root"

// Event is one line of the journal.
type Event struct {
	Time time.Time
	Kind Kind
	// Rule is the one that refused a commit.
	Rule string
	// ID is that of the entry that was recalled, or of the commit's parent: Root if it has none.
	ID string
}

const (
	current = "journal"
	earlier = "journal.1"
	// maxSize bounds each of the two files, at some 2,000 events.
	maxSize = 128 << 10
	none    = "-"
)

// Add records an event, as of now.
func Add(p *project.Project, e Event) {
	dir, err := p.State()
	if err != nil || os.MkdirAll(string(dir), 0o777) != nil {
		return
	}
	if info, err := os.Stat(dir.Path(current)); err == nil && info.Size() >= maxSize {
		_ = os.Rename(dir.Path(current), dir.Path(earlier))
	}
	// One short append needs no lock, so a hook never waits here.
	f, err := os.OpenFile(dir.Path(current), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return
	}
	// The line break goes first, so that a line cut short by a full disk spoils no other.
	_, _ = fmt.Fprintf(f, "\n%d %s %s %s .", time.Now().Unix(), e.Kind, cmp.Or(e.Rule, none), cmp.Or(e.ID, none))
	_ = f.Close()
}

// Accepted records a commit that the hook let through, if it had refused one on the
// same parent. exempted says whether the commit got past that rule by giving a reason.
func Accepted(p *project.Project, parent string, exempted func(rule string) bool) {
	dir, err := p.State()
	if err != nil {
		return
	}
	// Every commit comes through here, so only the one line is parsed.
	lines, ending := string(read(dir, current)), " "+parent+" ."
	at := strings.LastIndex(lines, ending)
	if at < 0 {
		return
	}
	latest := parse(lines[strings.LastIndexByte(lines[:at], '\n')+1 : at+len(ending)])
	switch {
	case len(latest) == 0 || latest[0].Kind != Stopped:
	case exempted(latest[0].Rule):
		Add(p, Event{Kind: Exempted, ID: parent})
	default:
		Add(p, Event{Kind: Passed, ID: parent})
	}
}

// Read lists the events, oldest first. A damaged line is passed over.
func Read(p *project.Project) []Event {
	dir, err := p.State()
	if err != nil {
		return nil
	}
	return parse(string(slices.Concat(read(dir, earlier), read(dir, current))))
}

func read(dir safefile.Dir, name string) []byte {
	data, _ := dir.Read(name, 2*maxSize) // one that is missing or unreadable has no events
	return data
}

func parse(lines string) []Event {
	var events []Event
	for line := range strings.Lines(lines) {
		var e Event
		var seconds int64
		if _, err := fmt.Sscanf(line, "%d %s %s %s .", &seconds, &e.Kind, &e.Rule, &e.ID); err != nil {
			continue
		}
		e.Time, e.Rule, e.ID = time.Unix(seconds, 0), strings.TrimPrefix(e.Rule, none), strings.TrimPrefix(e.ID, none)
		events = append(events, e)
	}
	return events
}
