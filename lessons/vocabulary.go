package lessons

import (
	"strings"

	"github.com/errlog-dev/errlog/internal/text/words"
)

// vocabulary numbers stems in the order in which they are met.
type vocabulary struct {
	byWord, byStem map[string]int32
	words          []string // by stem, the first word that had it
	found          []int32
}

const (
	ignored = -1
	// maxField is how much of a field is read. The rest is a pasted trace.
	maxField = 1000
)

// vague is the English words that say nothing of a cause, beyond words.Filler.
const vague = `again all already always another because before both during each either else even ever every get gets got
having he her here his however instead itself let ll me more most much nor now off one only onto other out
over own per re same she since still though through thus under until up upon us use used uses using ve via
wasn whether whose within without yet`

func newVocabulary() *vocabulary {
	v := &vocabulary{byWord: map[string]int32{}, byStem: map[string]int32{}}
	for word := range strings.FieldsSeq(vague) {
		v.byWord[word] = ignored
	}
	return v
}

// stems returns those of a field's telling words, valid until the next call. An
// identifier is one word, or a name in common would pass for several words in common.
func (v *vocabulary) stems(field string) []int32 {
	v.found = v.found[:0]
	for word := range words.Whole(field[:min(len(field), maxField)]) {
		if stem := v.stem(word); stem != ignored {
			v.found = append(v.found, stem)
		}
	}
	return v.found
}

// stem ignores numbers other than status codes, which differ from case to case.
func (v *vocabulary) stem(word []byte) int32 {
	if len(word) < 2 || len(word) != 3 && '0' <= word[0] && word[0] <= '9' {
		return ignored
	}
	number, ok := v.byWord[string(word)]
	if ok {
		return number
	}
	if number = ignored; !words.Filler(string(word)) {
		stem := words.Stem(string(word))
		if number, ok = v.byStem[stem]; !ok {
			number, v.words = int32(len(v.words)), append(v.words, string(word))
			v.byStem[stem] = number
		}
	}
	v.byWord[string(word)] = number
	return number
}
