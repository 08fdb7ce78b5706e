package search

import (
	"maps"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/text/embed"
)

const (
	maxNearest = 3
	// nearShortlist is the number of entries that are embedded.
	nearShortlist = 30
	// leastNearness is the score from which an entry is close.
	leastNearness = 0.42
	// maxSymptom is how much is read of each field.
	maxSymptom = 1 << 10
)

// Nearest returns the entries of a log that are close to a new one, the closest first.
//
// It uses no index, which every new entry would put out of date. Of the few
// entries that are spelled most like the new one, it keeps those that share its words and its meaning.
func Nearest(log entry.Log, e *entry.Entry) []Hit {
	var ix indexer
	meaning := func(e *entry.Entry) embed.Vector {
		fields := symptoms(e)
		return ix.read(&record.Record{Title: fields[0], Body: fields[1], Cause: fields[2]})
	}
	added := meaning(e)
	terms := maps.Clone(ix.counts)
	alike := log.Alike(strings.Join(symptoms(e), " "), nearShortlist, symptoms)
	var near []candidate
	for i, earlier := range alike {
		vector := meaning(earlier)
		var shared float32
		for t := range terms {
			if ix.counts[t] > 0 {
				shared++
			}
		}
		score := (shared/float32(len(terms)) + added.Dot(&vector)) / 2
		if score >= leastNearness {
			near = append(near, candidate{position: i, score: score})
		}
	}
	var hits []Hit
	for _, c := range best(near, maxNearest) {
		hits = append(hits, newHit(record.FromEntry(alike[c.position]), c.score))
	}
	return hits
}

// symptoms is what is known of an error when it is first logged.
func symptoms(e *entry.Entry) []string {
	start := func(field string) string { return field[:min(len(field), maxSymptom)] }
	return []string{start(e.Area), start(e.Error), start(e.Cause)}
}
