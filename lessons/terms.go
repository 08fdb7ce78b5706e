package lessons

import (
	"math"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text/embed"
	"github.com/errlog-dev/errlog/internal/text/words"
)

// term is one word stem of an entry, with its weight in two unit vectors: that
// of the cause alone, and that of the cause with its fix.
type term struct {
	stem         int32
	cause, whole float32
	subject      bool // the entry's AREA or FILES has it too
}

const (
	fixWorth = 0.7
	// symptomLength is how much of an ERROR is read. The rest is mostly pasted output and context.
	symptomLength = 300
	// A word of the subject says where an error was, and little of why.
	subjectWorth = 0.3
)

// corpus holds each entry's terms, in order of stem.
type corpus struct {
	entries    []*entry.Values
	vocabulary *vocabulary
	terms      [][]term
	spread     []int32 // by stem, how many entries have it
}

func newCorpus(entries []*entry.Values) *corpus {
	c := &corpus{entries: entries, vocabulary: newVocabulary()}
	var met []term
	add := func(field string, t term) {
		// An identifier is one word, or a name in common would pass for several words in common.
		for word := range words.Whole(firstOf(field, maxField)) {
			t.stem = c.vocabulary.stem(word)
			if t.stem != ignored {
				met = append(met, t)
			}
		}
	}
	for _, e := range entries {
		met = met[:0]
		if known(e.Cause) {
			add(e.Cause, term{cause: 1, whole: 1})
			add(e.Area, term{subject: true})
		} else {
			// Some logs have no field for the cause, and tell it with the symptom.
			add(e.Area+"\n"+firstOf(e.Error, symptomLength), term{cause: 1, whole: 1})
		}
		add(e.Lesson, term{cause: 1, whole: 1})
		if e.HasFix() {
			add(e.Fix, term{whole: fixWorth})
		}
		for _, file := range e.Files {
			add(file, term{subject: true})
		}
		c.terms = append(c.terms, slices.Clone(distinct(met)))
	}
	c.spread = make([]int32, len(c.vocabulary.words))
	for _, terms := range c.terms {
		for _, t := range terms {
			c.spread[t.stem]++
		}
	}
	c.weigh()
	return c
}

func firstOf(field string, bytes int) string { return field[:min(len(field), bytes)] }

// distinct sorts terms and keeps one for each stem. A word counts by the most
// important field that has it, and repeats add nothing.
func distinct(terms []term) []term {
	slices.SortFunc(terms, func(a, b term) int { return int(a.stem - b.stem) })
	kept := terms[:0]
	for _, t := range terms {
		if n := len(kept) - 1; n >= 0 && kept[n].stem == t.stem {
			kept[n] = term{t.stem, max(kept[n].cause, t.cause), max(kept[n].whole, t.whole), kept[n].subject || t.subject}
		} else {
			kept = append(kept, t)
		}
	}
	return kept
}

// weigh favours rare stems, and scales each vector to length 1.
func (c *corpus) weigh() {
	// A few entries say little about which words are common, so rarity is
	// judged as if there were more.
	const prior = 50
	for _, terms := range c.terms {
		var cause, whole float32
		for i := range terms {
			t := &terms[i]
			worth := float32(math.Log(float64(len(c.entries)+prior) / float64(c.spread[t.stem]+1)))
			if t.subject {
				worth *= subjectWorth
			}
			t.cause, t.whole = t.cause*worth, t.whole*worth
			cause, whole = cause+t.cause*t.cause, whole+t.whole*t.whole
		}
		cause, whole = float32(math.Sqrt(float64(cause))), float32(math.Sqrt(float64(whole)))
		for i := range terms {
			t := &terms[i]
			t.cause, t.whole = t.cause/max(cause, 1e-9), t.whole/max(whole, 1e-9)
		}
	}
}

// likeness is from 0 to 1. Entries whose causes share only their subject have
// none, however alike their symptoms are.
func (c *corpus) likeness(i, j int32) float32 {
	a, b := c.terms[i], c.terms[j]
	var cause, whole float32
	shared, inCause := 0, false // of the words beyond the subject
	for len(a) > 0 && len(b) > 0 {
		switch x, y := &a[0], &b[0]; {
		case x.stem < y.stem:
			a = a[1:]
		case x.stem > y.stem:
			b = b[1:]
		default:
			cause, whole = cause+x.cause*y.cause, whole+x.whole*y.whole
			if !x.subject && !y.subject {
				shared, inCause = shared+1, inCause || x.cause*y.cause > 0
			}
			a, b = a[1:], b[1:]
		}
	}
	// One word is chance, as in "stale cache" and "stale lock", unless it is the whole cause.
	if (shared < 2 || !inCause) && cause < 0.9 {
		return 0
	}
	return min((cause+whole)/2, 2*cause)
}

// meaning places an entry in the embedding model's space.
func (c *corpus) meaning(i int32) *embed.Vector {
	sum := new(embed.Vector)
	for _, t := range c.terms[i] {
		word := embed.Word(c.vocabulary.words[t.stem])
		sum.Add(&word, t.whole)
	}
	sum.Normalize()
	return sum
}
