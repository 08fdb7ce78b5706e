package recall

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/app/journal"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/signature"
	"github.com/errlog-dev/errlog/internal/text"
)

// MaxOutput is the most of a command's output that is accepted.
const MaxOutput = 64 << 20

// Repeated finds the entries whose error the failure shows. Those whose TEST
// failed come first, then the best one for each of its messages, in the order of
// the output. Last come those of the user's other projects, for the messages that are left.
func (m *Memory) Repeated(failure *signature.Failure) Found {
	found := Found{m: m}
	own := matches{}
	for _, r := range m.records.All(record.Error) {
		if slices.ContainsFunc(r.Tests, failure.FailsTest) {
			found.hits = append(found.hits, hit{Record: new(r)})
		} else {
			own.try(failure, r)
		}
	}
	found.hits = append(found.hits, own.inOrder()...)

	others, warnings := m.p.Others()
	m.records.Warnings = append(m.records.Warnings, warnings...)
	theirs := matches{}
	for _, other := range others {
		records := record.Open(other)
		for _, r := range records.All(record.Error) {
			theirs.try(failure, r.In(other))
		}
		records.Close()
	}
	maps.DeleteFunc(theirs, func(message int, _ hit) bool { return own[message].Record != nil })
	found.hits = append(found.hits, theirs.inOrder()...)
	if found.Len() > 0 {
		journal.Add(m.p, journal.Event{Kind: journal.Recalled, ID: found.At(0).ID})
	}
	return found
}

// matches holds the best entry so far for each of a failure's messages.
type matches map[int]hit

func (best matches) try(failure *signature.Failure, r record.Record) {
	var match signature.Match
	for _, logged := range loggedTexts(&r) {
		if m, ok := failure.Match(logged); ok && m.Score > match.Score {
			match = m
		}
	}
	if match.Score == 0 {
		return
	}
	if slices.ContainsFunc(r.Files, func(file string) bool { return failure.Mentions(path.Base(file)) }) {
		match.Score += 3
	}
	if old := best[match.Message]; match.Score > old.closeness || match.Score == old.closeness && helpsMore(&r, old.Record) {
		best[match.Message] = hit{Record: new(r), closeness: match.Score}
	}
}

func (best matches) inOrder() (hits []hit) {
	for _, message := range slices.Sorted(maps.Keys(best)) {
		hits = append(hits, best[message])
	}
	return hits
}

// loggedTexts returns the fields of an entry that may hold its message. Some people put it in the AREA.
func loggedTexts(r *record.Record) [3]string {
	// An ERROR that only repeats a line of the OUTPUT would match where the other lines say no.
	if r.Output != "" && strings.Contains(text.Line(r.Output), text.Line(r.Body)) {
		return [...]string{r.Output, "", r.Title}
	}
	return [...]string{r.Output, r.Body, r.Title}
}

// helpsMore chooses between entries with the same error: one that has a fix, or else the later.
func helpsMore(r, than *record.Record) bool {
	if (r.Fix == "") != (than.Fix == "") {
		return r.Fix != ""
	}
	return r.Date >= than.Date
}
