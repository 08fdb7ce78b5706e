package search

import (
	"slices"

	"github.com/errlog-dev/errlog/internal/index/record"
)

const (
	// shortlist is the number of records that are read again.
	shortlist = 40

	// What each sign is worth in the final score. Together they make 1.
	byKeywords = 0.28
	byMeaning  = 0.31
	byCoverage = 0.29
	bySpelling = 0.12
	// A record that is close to many others is close to most queries on the
	// subject, whatever they ask, so that closeness is taken off again.
	byCrowding = 0.25
	neighbours = 5
	// Records closer than this are one error that came back, and that is no mark against them.
	sameSubject = 0.7
)

// rerank orders the first candidates again, by a closer look at their words.
func (q *question) rerank(set *record.Set, rows [][]byte, ranked []candidate) []candidate {
	short := ranked[:min(len(ranked), shortlist)]
	if len(short) == 0 {
		return nil
	}
	lastScore := short[len(short)-1].score

	readings := q.readClosely(set, short)
	spelling, crowding := spellingScores(readings), crowdingOf(rows, short)
	for i := range short {
		s := &short[i]
		s.setScore(byKeywords*s.keywords + byMeaning*s.meaning + byCoverage*readings[i].coverage +
			bySpelling*spelling[i] - byCrowding*crowding[i])
	}
	slices.SortFunc(short, byScore)

	// The rest keep their order, and are scaled to follow on.
	for i := len(short); i < len(ranked); i++ {
		ranked[i].score *= max(short[len(short)-1].score, 0) / max(lastScore, 1e-6)
	}
	return ranked
}

// spellingScores is BM25 over trigrams, from 0 to 1. It forgives a
// typo, and finds a word inside a longer one.
func spellingScores(readings []reading) []float32 {
	var meanLength, total float32
	for _, r := range readings {
		meanLength += r.length / float32(len(readings))
	}
	scores := make([]float32, len(readings))
	for n := range readings[0].trigrams {
		holders := 0
		for _, r := range readings {
			if r.trigrams[n] > 0 {
				holders++
			}
		}
		weight := rarity(holders, len(readings))
		total += weight
		for i, r := range readings {
			if r.trigrams[n] > 0 {
				scores[i] += weight * saturate(r.trigrams[n], r.length/meanLength)
			}
		}
	}
	scale := unitScale(slices.Max(scores), total)
	for i := range scores {
		scores[i] *= scale
	}
	return scores
}

// crowdingOf returns each candidate's mean cosine to its nearest fellows, less the lowest such mean.
func crowdingOf(rows [][]byte, short []candidate) []float32 {
	crowding := make([]float32, len(short))
	if len(short) < shortlist {
		return crowding // too few to be a crowd
	}
	var cosines [shortlist][shortlist]float32
	for i, a := range short {
		for j, b := range short[:i] {
			cosines[i][j] = min(cosine(rows[a.position][:lengthAt], rows[b.position]), sameSubject)
			cosines[j][i] = cosines[i][j]
		}
	}
	for i := range short {
		slices.Sort(cosines[i][:])
		for _, c := range cosines[i][shortlist-neighbours:] {
			crowding[i] += c / neighbours
		}
	}
	least := slices.Min(crowding)
	for i := range crowding {
		crowding[i] -= least
	}
	return crowding
}
