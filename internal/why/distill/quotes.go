package distill

import (
	"strings"
	"unicode"

	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// quoteWeight is the length of a run that counts as a quote: eight words, or
// sixteen characters of a script without spaces.
const quoteWeight = 16

// quotes holds every run of the user's words that is long enough to be a quote.
type quotes map[string]bool

func quotesIn(turns []Turn) quotes {
	q := quotes{}
	for _, t := range turns {
		if t.Role == transcript.User {
			for _, run := range runs(t.Text) {
				q[run] = true
			}
		}
	}
	return q
}

func (q quotes) in(s string) bool {
	for _, run := range runs(s) {
		if q[run] {
			return true
		}
	}
	return false
}

// runs returns the runs of s, without case or punctuation. A path or an
// identifier is one word: naming the same files is no quote.
func runs(s string) (all []string) {
	var letters []byte
	var starts, weights []int // of each word, and of all the words before it
	total, inWord := 0, false
	for _, r := range strings.ToLower(plain(s)) {
		alone := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		switch {
		case unicode.IsSpace(r):
			inWord = false
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if alone || !inWord {
				starts, weights = append(starts, len(letters)), append(weights, total)
				total++
				if !alone {
					total++
				}
			}
			letters, inWord = append(letters, string(r)...), !alone
		}
	}
	starts, weights = append(starts, len(letters)), append(weights, total)
	joined := string(letters)
	for from, to := 0, 0; to < len(starts); {
		if weights[to]-weights[from] < quoteWeight {
			to++
			continue
		}
		all = append(all, joined[starts[from]:starts[to]])
		from++
	}
	return all
}
