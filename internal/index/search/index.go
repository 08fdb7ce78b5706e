package search

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/text/embed"
	"github.com/errlog-dev/errlog/internal/text/words"
)

// The index has one row for each record, which depends on that record alone:
//
//	vector          packed
//	length  uint32  the sum of the counts
//	terms           each a uint32 hash of a stem, and its count in one byte
//
// There are no lists of records by term. Reading every row's terms costs less
// than comparing every row's vector, and a change touches no other row.
const (
	lengthAt = scaleSize + embed.Dims
	termsAt  = lengthAt + 4
	termSize = 5

	headlineCount = 2       // a word in the headline counts this many times
	maxStems      = 1 << 16 // bounds an indexer's memory
)

var le = binary.LittleEndian

// term stands for all the words that have one stem.
type term uint32

func termOf(word string) term { return term(xxhash.Sum64String(words.Stem(word))) }

func openIndex(p *project.Project, name string, keys []uint64) *cache.Table {
	return cache.Open(p, name, cache.Build(), keys)
}

// fillIndex builds the missing rows, for the records from first on. They can be used even if saving them fails.
func fillIndex(index *cache.Table, set *record.Set, first int, progress func(done, total int)) error {
	missing := index.Missing()
	tick := counter(len(missing), progress)
	parallel.Each(len(missing), func() func(int) {
		var ix indexer
		return func(n int) {
			r := set.At(first + missing[n])
			index.Rows[missing[n]] = ix.row(&r)
			tick()
		}
	})
	return index.Save()
}

// counter returns a function to call after each step, from any goroutine.
func counter(total int, progress func(done, total int)) func() {
	var mu sync.Mutex
	done := 0
	return func() {
		if progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(done, total)
		}
	}
}

// indexer turns records into rows. It remembers the words that it has met.
type indexer struct {
	model  embed.Model
	stems  map[string]term
	counts map[term]int
	sorted []term
}

// read counts a record's terms and returns its vector, in which the headline weighs as much as the rest.
func (ix *indexer) read(r *record.Record) embed.Vector {
	if ix.stems == nil || len(ix.stems) > maxStems {
		ix.stems = map[string]term{}
	}
	// Clearing a map takes as long as its largest size did.
	if clear(ix.counts); ix.counts == nil || cap(ix.sorted) > 1024 {
		ix.counts, ix.sorted = map[term]int{}, nil
	}
	headline, rest := r.Text()
	vector, more := ix.readPart(headline, headlineCount), ix.readPart(rest, 1)
	vector.Add(&more, 1)
	vector.Normalize()
	return vector
}

func (ix *indexer) readPart(text string, count int) embed.Vector {
	var sum embed.Vector
	for word, whole := range words.Scan(text) {
		t, ok := ix.stems[string(word)]
		if !ok {
			t = termOf(string(word))
			ix.stems[string(word)] = t
		}
		if ix.counts[t] += count; !whole {
			sum.Add(ix.model.Word(word), 1)
		}
	}
	sum.Normalize()
	return sum
}

func (ix *indexer) row(r *record.Record) []byte {
	vector := ix.read(r)
	row := pack(make([]byte, 0, termsAt+termSize*len(ix.counts)), vector[:])[:termsAt]
	ix.sorted = slices.AppendSeq(ix.sorted[:0], maps.Keys(ix.counts))
	slices.Sort(ix.sorted)
	length := 0
	for _, t := range ix.sorted {
		length += ix.counts[t]
		row = append(le.AppendUint32(row, uint32(t)), byte(min(ix.counts[t], math.MaxUint8)))
	}
	le.PutUint32(row[lengthAt:], uint32(length))
	return row
}
