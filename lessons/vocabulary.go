package lessons

import (
	"strings"

	"github.com/errlog-dev/errlog/internal/text/words"
)

// vocabulary numbers stems in the order in which they are met.
type vocabulary struct {
	byWord, byStem map[string]int32
	words          []string // by stem, the first word that had it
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

// stem returns the number of a word's stem, or ignored. Numbers other than status
// codes are ignored, as they differ from case to case.
func (v *vocabulary) stem(word []byte) int32 {
	if len(word) < 2 || len(word) != 3 && '0' <= word[0] && word[0] <= '9' {
		return ignored
	}
	if number, ok := v.byWord[string(word)]; ok {
		return number
	}
	if words.Filler(string(word)) {
		return ignored
	}
	stem := words.Stem(string(word))
	if _, ok := v.byStem[stem]; !ok {
		v.byStem[stem] = int32(len(v.words))
		v.words = append(v.words, string(word))
	}
	v.byWord[string(word)] = v.byStem[stem]
	return v.byStem[stem]
}
