package recall

import (
	"maps"
	"path"
	"slices"

	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/signature"
)

// MaxOutput is the most of a command's output that is accepted.
const MaxOutput = 64 << 20

// Repeated finds the entries whose error the failure shows: the best one for
// each of its messages, in the order of the output.
func (m *Memory) Repeated(failure *signature.Failure) Found {
	best := map[int]hit{}
	for _, r := range m.records.All(record.Error) {
		match, ok := failure.Match(r.Body)
		if !ok { // some put the message in the AREA
			match, ok = failure.Match(r.Title)
		}
		if !ok {
			continue
		}
		if slices.ContainsFunc(r.Files, func(file string) bool { return failure.Mentions(path.Base(file)) }) {
			match.Score += 3
		}
		if old := best[match.Message]; match.Score > old.closeness || match.Score == old.closeness && helpsMore(&r, old.Record) {
			best[match.Message] = hit{new(r), match.Score}
		}
	}
	found := Found{m: m}
	for _, message := range slices.Sorted(maps.Keys(best)) {
		found.hits = append(found.hits, best[message])
	}
	return found
}

// helpsMore chooses between entries with the same error: one that has a fix, or else the later.
func helpsMore(r, than *record.Record) bool {
	if (r.Fix == "") != (than.Fix == "") {
		return r.Fix != ""
	}
	return r.Date >= than.Date
}
