package search

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/text/embed"
	"github.com/errlog-dev/errlog/internal/text/words"
)

const (
	// BM25's usual constants.
	saturation = 1.2
	lengthBias = 0.75

	// The part of the first score that comes from BM25. The rest is the cosine.
	keywordShare       = 0.5
	remoteKeywordShare = 0.3

	// fairMatch is the share of a query's weight that a record about the same thing tends to reach.
	fairMatch = 1.0 / 3
	// fillerWorth is what a word such as "the" counts for, however rare it is in this log.
	fillerWorth = 0.1

	// A record that shares no word with the query needs this cosine to be listed.
	leastMeaning = 0.05

	// pastWorth is the part of its score that a past fix keeps.
	pastWorth = 0.85

	// maxTerms is the number of different words read from a query, which may be a whole pasted log.
	maxTerms = math.MaxUint8

	// scanRun is the number of records that one goroutine takes at a time.
	scanRun = 2048
)

// question is a query's text, ready to be compared.
type question struct {
	terms  []askedTerm
	number map[term]int // a term's place in terms
	// maybe has a mark for the low bits of each term, and spares most look-ups in number.
	maybe      [1 << 12]bool
	matches    [][]match // for each run of records
	meanLength float32   // of the records
}

type askedTerm struct {
	word   string
	whole  bool // an identifier, whose parts are terms too
	vector embed.Vector
	rarity float32 // the inverse document frequency
	weight float32
}

// candidate is a record that passed the filters.
type candidate struct {
	position                 int
	keywords, meaning, score float32
	past                     bool
}

// setScore marks a past fix down. An entry that matches as well says more: it has a cause.
func (c *candidate) setScore(score float32) {
	c.score = score
	if c.past {
		c.score = min(score, score*pastWorth)
	}
}

func parseQuestion(text string) *question {
	q := &question{number: map[term]int{}}
	for word, whole := range words.Scan(text) {
		t := termOf(string(word))
		if _, seen := q.number[t]; seen {
			continue
		}
		q.number[t], q.maybe[t%term(len(q.maybe))] = len(q.terms), true
		if q.terms = append(q.terms, askedTerm{word: string(word), whole: whole}); len(q.terms) == maxTerms {
			break
		}
	}
	return q
}

// match is a term of the question that a record has too.
type match struct {
	position    int32
	term, count uint8
}

// scan finds every record's matches, and from them each term's rarity.
func (q *question) scan(rows [][]byte) {
	q.matches = make([][]match, (len(rows)+scanRun-1)/scanRun)
	var length atomic.Int64
	parallel.Runs(len(rows), scanRun, func(from, to int) {
		found, sum := make([]match, 0, 2*(to-from)), int64(0)
		for i := from; i < to; i++ {
			sum += int64(le.Uint32(rows[i][lengthAt:]))
			for terms := rows[i][termsAt:]; len(terms) >= termSize; terms = terms[termSize:] {
				if t := term(le.Uint32(terms)); q.maybe[t%term(len(q.maybe))] {
					if n, ok := q.number[t]; ok {
						found = append(found, match{int32(i), uint8(n), terms[4]})
					}
				}
			}
		}
		q.matches[from/scanRun] = found
		length.Add(sum)
	})
	q.meanLength = float32(length.Load()) / float32(len(rows))
	holders := make([]int, len(q.terms))
	for _, run := range q.matches {
		for _, m := range run {
			holders[m.term]++
		}
	}
	for n := range q.terms {
		q.terms[n].rarity = rarity(holders[n], len(rows))
		q.terms[n].weight = q.terms[n].rarity
	}
}

// embed gives each term its vector. A small log cannot tell "why" from
// "deadlock" by how rare they are, but their vectors can, by their length.
func (q *question) embed() {
	for n := range q.terms {
		t := &q.terms[n]
		t.vector = embed.Word(t.word)
		if words.Filler(t.word) {
			t.rarity *= fillerWorth
		}
		t.weight = t.rarity * float32(math.Pow(float64(t.vector.Length()), 1.5))
	}
}

func rarity(holders, all int) float32 {
	return float32(math.Log1p((float64(all-holders) + 0.5) / (float64(holders) + 0.5)))
}

// saturate is BM25's worth of a count, in a text of this length against the mean.
func saturate(count, relativeLength float32) float32 {
	return count / (count + saturation*(1-lengthBias+lengthBias*relativeLength))
}

// scoreKeywords gives each candidate its BM25, from 0 to 1.
func (q *question) scoreKeywords(rows [][]byte, candidates []candidate) {
	scores := make([]float32, len(rows))
	for _, run := range q.matches {
		for _, m := range run {
			length := float32(le.Uint32(rows[m.position][lengthAt:])) / q.meanLength
			scores[m.position] += q.terms[m.term].weight * saturate(float32(m.count), length)
		}
	}
	var best, total float32
	for n := range q.terms {
		total += q.terms[n].weight
	}
	for _, c := range candidates {
		best = max(best, scores[c.position])
	}
	for i := range candidates {
		candidates[i].keywords = scores[candidates[i].position] * unitScale(best, total)
	}
}

// unitScale is the factor that brings the best of some BM25 scores to 1, or to
// much less if it is a poor match against the total of the query's weights.
// Otherwise one stray word would outrank every record that means the same.
func unitScale(best, total float32) float32 {
	fair := max(best, fairMatch*total)
	return best / (fair * fair)
}

// scoreMeaning gives each candidate its cosine under the built-in model.
func (q *question) scoreMeaning(rows [][]byte, candidates []candidate) {
	var sum embed.Vector
	for n := range q.terms {
		if t := &q.terms[n]; !t.whole {
			sum.Add(&t.vector, t.rarity)
		}
	}
	scoreCosines(pack(nil, sum[:]), rows, candidates)
}

func scoreCosines(query []byte, rows [][]byte, candidates []candidate) {
	parallel.Runs(len(candidates), scanRun, func(from, to int) {
		for i := from; i < to; i++ {
			candidates[i].meaning = cosine(query, rows[candidates[i].position])
		}
	})
}

// rank mixes the two scores and returns the best n candidates, in order.
func rank(candidates []candidate, keywordShare float32, n int) []candidate {
	related := candidates[:0]
	for _, c := range candidates {
		if c.keywords > 0 || c.meaning >= leastMeaning {
			c.setScore(keywordShare*c.keywords + (1-keywordShare)*c.meaning)
			related = append(related, c)
		}
	}
	return best(related, n)
}

// best sorts the n highest scores to the front, and returns them.
func best(candidates []candidate, n int) []candidate {
	if n < len(candidates) {
		// Sorting now and then raises a bar that few of the rest get over.
		kept, bar := candidates[:0], float32(math.Inf(-1))
		for _, c := range candidates {
			if c.score < bar {
				continue
			}
			if kept = append(kept, c); len(kept) > 2*n {
				slices.SortFunc(kept, byScore)
				kept, bar = kept[:n], kept[n-1].score
			}
		}
		candidates = kept
	}
	slices.SortFunc(candidates, byScore)
	return candidates[:min(n, len(candidates))]
}

// byScore breaks a tie in favour of the later record, which in a log is the newer.
func byScore(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.position, a.position))
}
