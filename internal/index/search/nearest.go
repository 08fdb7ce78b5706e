package search

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/text/embed"
	"github.com/errlog-dev/errlog/internal/text/words"
)

const (
	maxNearest = 3
	// nearShortlist is the number of entries that are embedded.
	nearShortlist = 12
	// leastNearness is the score from which an entry is close.
	leastNearness = 0.45
	// maxSkimmed is how much is read of each field.
	maxSkimmed = 1 << 10
)

// Nearest returns the entries of a log that are close to a new one, the closest first.
//
// It uses no index, which every new entry would put out of date. It skims all
// the entries for the new one's words, and embeds only the best few.
func Nearest(log entry.Log, e *entry.Entry) []Hit {
	earlier, added := slices.AppendSeq(make([]*entry.Entry, 0, log.Len()), log.All()), symptoms(e)
	s := newSieve(added)
	masks, holders := make([]uint64, len(earlier)), make([]int, len(s.weights))
	for i := range masks {
		masks[i] = s.skim(earlier[i].Area) | s.skim(earlier[i].Error) | s.skim(earlier[i].Cause)
		for m := masks[i]; m != 0; m &= m - 1 {
			holders[bits.TrailingZeros64(m)]++
		}
	}
	var total float32
	for word := range s.weights {
		// The new entry counts as a holder, or in a short log the words that it shares would weigh nothing.
		s.weights[word] *= rarity(holders[word]+1, max(len(earlier), 100))
		total += s.weights[word]
	}
	var candidates []candidate
	for i, m := range masks {
		c := candidate{position: i}
		for ; m != 0; m &= m - 1 {
			c.score += s.weights[bits.TrailingZeros64(m)] / total
		}
		if c.score > 0 {
			candidates = append(candidates, c)
		}
	}
	candidates = best(candidates, nearShortlist)

	var ix indexer
	vector := ix.read(&added)
	for i := range candidates {
		r := symptoms(earlier[candidates[i].position])
		other := ix.read(&r)
		candidates[i].score = (candidates[i].score + vector.Dot(&other)) / 2
	}
	var hits []Hit
	for _, c := range best(candidates, maxNearest) {
		if c.score >= leastNearness {
			hits = append(hits, newHit(record.FromEntry(earlier[c.position]), c.score))
		}
	}
	return hits
}

// symptoms keeps what is known of an error when it is first logged.
func symptoms(e *entry.Entry) record.Record {
	return record.Record{Title: start(e.Area), Body: start(e.Error), Cause: start(e.Cause)}
}

func start(field string) string { return field[:min(len(field), maxSkimmed)] }

// sieve finds up to 64 words in a text without cutting it into words. It knows
// each by its first four bytes, which also does for most of a stemmer's work.
type sieve struct {
	masks   [1 << sieveBits]uint64 // by the hash of four bytes: a bit for each word that starts so
	weights []float32
}

const sieveBits = 13

// slide moves a window of four bytes on by one. Setting one bit puts an ASCII letter in lower case.
func slide(window uint32, b byte) uint32 { return window<<8 | uint32(b|0x20) }

func slot(window uint32) uint32 { return window * 0x9E3779B1 >> (32 - sieveBits) }

func newSieve(r record.Record) *sieve {
	type prefix struct {
		slot   uint32
		weight float32
	}
	var prefixes []prefix
	for _, word := range words.Split(r.Title + " " + r.Body + " " + r.Cause) {
		if len(word) < 3 || words.Filler(word) {
			continue
		}
		var window uint32
		// A shorter word is looked for after a space, which skim also puts before the text.
		for _, b := range []byte(" " + word[:min(len(word), 4)]) {
			window = slide(window, b)
		}
		if !slices.ContainsFunc(prefixes, func(p prefix) bool { return p.slot == slot(window) }) {
			vector := embed.Word(word)
			prefixes = append(prefixes, prefix{slot(window), vector.Length()})
		}
	}
	slices.SortStableFunc(prefixes, func(a, b prefix) int { return cmp.Compare(b.weight, a.weight) })
	s := new(sieve)
	for word, p := range prefixes[:min(len(prefixes), 64)] {
		s.masks[p.slot] = 1 << word
		s.weights = append(s.weights, p.weight)
	}
	return s
}

func (s *sieve) skim(text string) (mask uint64) {
	window := uint32(' ')
	for i := range len(start(text)) {
		window = slide(window, text[i])
		mask |= s.masks[slot(window)]
	}
	return mask
}
