package search

import (
	"cmp"
	"slices"

	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/text/embed"
	"github.com/errlog-dev/errlog/internal/text/words"
)

// These bound the work for long records and long queries.
const (
	maxReread   = 8 << 10
	maxCompared = 32
	// A word with less than this share of the weightiest one's weight, such as "the", is not compared.
	slight = 0.1
)

// reading is how a record compares with the question, word by word.
type reading struct {
	// coverage is the weighted mean, over the question's words, of the cosine to the record's closest word.
	coverage float32
	trigrams []float32 // how often it has each of the question's runs of three bytes
	length   float32   // how many such runs it has in all
}

// likeness is how one word compares with the question.
type likeness struct {
	word     string
	cosines  []float32 // for each term
	trigrams []int     // the numbers of those that it shares
}

// use is a word in a record.
type use struct {
	word  int32 // its place in the vocabulary
	count float32
}

// readClosely compares each different word of the records with the question once.
func (q *question) readClosely(set *record.Set, short []candidate) []reading {
	vocabulary, uses := listWords(set, short)
	c := newComparer(q)
	cosines := make([]float32, len(vocabulary)*len(c.terms))
	parallel.Runs(len(vocabulary), 64, func(from, to int) {
		for i := from; i < to; i++ {
			vocabulary[i].cosines = cosines[i*len(c.terms):][:len(c.terms)]
			c.compare(&vocabulary[i])
		}
	})

	readings := make([]reading, len(short))
	for i := range readings {
		r := reading{trigrams: make([]float32, len(c.trigrams))}
		var closest [maxCompared]float32
		for _, u := range uses[i] {
			like := &vocabulary[u.word]
			for n, cosine := range like.cosines {
				closest[n] = max(closest[n], cosine)
			}
			for _, n := range like.trigrams {
				r.trigrams[n] += u.count
			}
			r.length += u.count * float32(len(like.word))
		}
		for n := range c.terms {
			r.coverage += c.terms[n].weight * closest[n]
		}
		readings[i] = r
	}
	return readings
}

func listWords(set *record.Set, short []candidate) (vocabulary []likeness, uses [][]use) {
	const usual = 32 // new words in a record
	vocabulary = make([]likeness, 0, usual*len(short))
	place := make(map[string]int32, usual*len(short))
	var found []use
	read := func(text string, count float32) {
		for word, whole := range words.Scan(text[:min(len(text), maxReread)]) {
			if whole {
				continue
			}
			at, ok := place[string(word)]
			if !ok {
				at, vocabulary = int32(len(vocabulary)), append(vocabulary, likeness{word: string(word)})
				place[vocabulary[at].word] = at
			}
			found = append(found, use{at, count})
		}
	}
	for _, c := range short {
		r := set.At(c.position)
		headline, rest := r.Text()
		read(headline, headlineCount)
		read(rest, 1)
		uses, found = append(uses, slices.Clone(found)), found[:0]
	}
	return vocabulary, uses
}

// comparer sets words against those of a question.
type comparer struct {
	question *question
	terms    []askedTerm     // the weightiest, with unit vectors and weights that add up to 1
	trigrams map[uint32]int  // numbers for the trigrams in those terms
	starts   map[string]bool // their openings
}

func newComparer(q *question) *comparer {
	c := &comparer{question: q, trigrams: map[uint32]int{}, starts: map[string]bool{}}
	c.terms = slices.DeleteFunc(slices.Clone(q.terms), func(t askedTerm) bool { return t.whole })
	slices.SortStableFunc(c.terms, func(a, b askedTerm) int { return cmp.Compare(b.weight, a.weight) })
	c.terms = c.terms[:min(len(c.terms), maxCompared)]
	for c.terms[len(c.terms)-1].weight < slight*c.terms[0].weight {
		c.terms = c.terms[:len(c.terms)-1]
	}
	var total float32
	for _, t := range c.terms {
		total += t.weight
	}
	for n := range c.terms {
		t := &c.terms[n]
		t.vector.Normalize()
		t.weight /= total
		c.starts[opening(t.word)] = true
		eachTrigram(t.word, func(trigram uint32) {
			if _, ok := c.trigrams[trigram]; !ok {
				c.trigrams[trigram] = len(c.trigrams)
			}
		})
	}
	return c
}

func opening(word string) string { return word[:min(len(word), 2)] }

// eachTrigram gives each byte of a word with its two neighbours, which are zero at the ends.
func eachTrigram(word string, do func(uint32)) {
	window := uint32(word[0])
	for i := 1; i < len(word); i++ {
		window = (window&0xFFFF)<<8 | uint32(word[i])
		do(window)
	}
	do((window & 0xFFFF) << 8)
}

func (c *comparer) compare(like *likeness) {
	eachTrigram(like.word, func(trigram uint32) {
		if n, ok := c.trigrams[trigram]; ok {
			like.trigrams = append(like.trigrams, n)
		}
	})
	// Stemming is slow, and two forms of one word nearly always start alike.
	same := ""
	if c.starts[opening(like.word)] {
		if n, ok := c.question.number[termOf(like.word)]; ok {
			same = c.question.terms[n].word
		}
	}
	vector := embed.Word(like.word)
	length := vector.Length()
	for n := range c.terms {
		if like.cosines[n] = 1; c.terms[n].word != same {
			like.cosines[n] = vector.Dot(&c.terms[n].vector) / length
		}
	}
}
