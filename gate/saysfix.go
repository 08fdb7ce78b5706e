package gate

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// maxRead is how much of a subject, and of a body, is read for the words of a fix.
const maxRead = 4 << 10

// SaysFix reports whether the message calls the commit a fix.
func (m Message) SaysFix() bool { return m.FixWord() != "" }

// FixWord returns the word or phrase, in lower case, by which the message calls
// the commit a fix, or "" if it does not. docs/gate.md has the steps as a table.
func (m Message) FixWord() string { return m.fixWord(false) }

// fixWord takes the subject's type for a usual one if the team has declared it.
func (m Message) fixWord(declared bool) string {
	s := parseSubject(m.Subject[:min(len(m.Subject), maxRead)])
	words := proseWords(s.description)
	if among(s.kind, fixTypes) && (s.scope != "deps" || m.routine() == "") { // Renovate types an update fix(deps)
		return s.kind
	}
	// Most messages have no such word, and the exceptions take longer to rule out.
	word := m.fixWordIn(s, words, declared)
	if word == "" || among(s.kind, toolingTypes) || strings.HasPrefix(m.Subject, "Merge ") || m.IsRevert() || m.routine() != "" || s.cosmetic(words) {
		return ""
	}
	return word
}

// fixWordIn looks in the words of the subject's description, and then in the body.
func (m Message) fixWordIn(s subject, words []string, declared bool) string {
	if declared || among(s.kind, otherTypes) {
		return find(words[:min(len(words), 1)], fixing)
	}
	if word := cmp.Or(branchKind(s.description), find(proseWords(s.kind), fixing), fixingIn(words)); word != "" {
		return word
	}
	if word := find(words[:min(len(words), 2)], opening); word != "" && strings.HasPrefix(word, words[0]) {
		return word
	}
	if isNewWork(words) {
		return find(words, grave)
	}
	if word := find(words, grave|symptom); word != "" {
		return word
	}
	return fixWordInBody(m.Body[:min(len(m.Body), maxRead)])
}

// branchKind reads a title that a host made from a branch's name, such as "Fix/total" or "bugfix-total".
func branchKind(title string) string {
	if n := strings.IndexAny(title, "/- "); n > 0 && title[n] != ' ' && among(strings.ToLower(title[:n]), "fix bugfix hotfix") {
		return strings.ToLower(title[:n])
	}
	return ""
}

// fixingIn finds a subject's word for fixing. After "use" or "make", "fixed" describes a thing: "use fixed seed".
func fixingIn(words []string) string {
	word := find(words, fixing)
	if word == "fixed" && among(words[0], "use uses make set keep") && !slices.Contains(words, "and") {
		return ""
	}
	return word
}

// isNewWork reports whether a subject opens with new work or tidying. Bugzilla calls every ticket a bug, as in "Bug 12 - Add export".
func isNewWork(words []string) bool {
	if len(words) > 2 && words[0] == "bug" && strings.Trim(words[1], digits) == "" {
		words = words[2:]
	}
	return find(words[:min(len(words), 1)], newWork) != ""
}

// fixWordInBody reads less than all of a body, as a long one mentions fixes in passing.
// A word for fixing must be near the start of a sentence, and a symptom in the first paragraph.
func fixWordInBody(body string) string {
	symptoms := grave
	for line := range strings.SplitSeq(strings.TrimSpace(body), "\n") {
		if strings.HasPrefix(line, "* ") {
			continue // a squashed pull request lists its commits, and most have a "fix lint" among them
		}
		if strings.TrimSpace(line) == "" {
			symptoms = 0
		}
		for sentence := range strings.SplitSeq(line, ". ") {
			words := proseWords(sentence)
			if word := cmp.Or(find(words[:min(len(words), 3)], fixing), find(words, symptoms)); word != "" {
				return word
			}
		}
	}
	return ""
}

// Cosmetic reports whether the subject is about a typo, the format of code, docs, or the chores of a review.
func (m Message) Cosmetic() bool {
	s := parseSubject(m.Subject[:min(len(m.Subject), maxRead)])
	return s.cosmetic(proseWords(s.description))
}

func (s subject) cosmetic(words []string) bool {
	if find(words, grave) != "" {
		return false
	}
	if find(words, wording) != "" || find([]string{s.kind, s.scope}, wording|layout) != "" && s.scope != "comments" {
		return true
	}
	if len(words) > 0 && among(words[len(words)-1], "warning warnings") {
		return true
	}
	if len(words) > 1 && among(words[len(words)-2], "merge rebase review") && among(words[len(words)-1], "conflict conflicts comments feedback") {
		return true
	}
	// "Fix formatting" is cosmetic, where "fix date formatting" and "fix whitespace handling" are not.
	about := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return classOf(word)&(fixing|filler|opening) != 0 })
	return len(about) > 0 && classOf(about[0])&layout != 0 && (len(about) == 1 || among(about[1], "in and for") || classOf(about[1])&layout != 0)
}

// proseWords gives the words of a text in lower case. A name from code, such as
// fix_up, fixed-width or --fix, stays whole, so that it matches nothing.
func proseWords(s string) []string {
	words := make([]string, 0, 2+len(s)/5)
	for field := range strings.FieldsFuncSeq(spaced(s), endsWord) {
		// Most are plain, and a long history has millions.
		if !strings.ContainsFunc(field, func(r rune) bool { return r < 'a' || r > 'z' }) {
			words = append(words, field)
			continue
		}
		if strings.HasPrefix(field, "--") || strings.HasPrefix(field, "`") {
			words = append(words, field)
			continue
		}
		for part := range strings.SplitSeq(field, "--") {
			word := strings.TrimFunc(part, func(r rune) bool { return !isWordRune(r) })
			if word != "" {
				words = append(words, strings.ToLower(strings.ReplaceAll(word, "’", "'")))
			}
		}
	}
	return words
}

// spaced puts a space between Chinese or Japanese and a word in another script, as in "fix登录" or "修改bug".
func spaced(s string) string {
	unspaced := func(r rune) bool {
		return r >= '\u3040' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	if !strings.ContainsFunc(s, unspaced) {
		return s
	}
	var b strings.Builder
	last := ' '
	for _, r := range s {
		if unspaced(last) && r <= unicode.MaxASCII || unspaced(r) && last <= unicode.MaxASCII {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		last = r
	}
	return b.String()
}

func endsWord(r rune) bool {
	switch r {
	case ',', ';', ':', '(', ')', '[', ']', '#', '，', '。':
		return true
	}
	return (r <= ' ' || r > unicode.MaxASCII) && unicode.IsSpace(r)
}

// find returns the first word, or pair of words, of one of the wanted classes.
func find(words []string, wanted wordClass) string {
	for i := 0; i < len(words); i++ {
		word, class := lookUp(words[i])
		if class&startsPair != 0 && i+1 < len(words) {
			pair := words[i] + " " + words[i+1]
			if class := vocabulary()[pair]; class&wanted != 0 {
				return pair
			} else if class&harmless != 0 {
				i++
				continue
			}
		}
		if class&wanted != 0 {
			return word
		}
	}
	return ""
}

func classOf(word string) wordClass {
	_, class := lookUp(word)
	return class
}

// lookUp returns a word's class, and the part of the word that has it.
func lookUp(word string) (string, wordClass) {
	if class, ok := vocabulary()[word]; ok {
		return word, class
	}
	wide := word != "" && word[len(word)-1]|word[0] > unicode.MaxASCII
	if !wide && !stemStarts()[word[:min(len(word), shortestStem)]] {
		return "", 0
	}
	if wide {
		word = lookAlikes().Replace(word)
	}
	for _, list := range otherLanguages() {
		for _, stem := range list.stems {
			if strings.HasPrefix(word, stem) {
				return word, list.class
			}
		}
		for _, part := range list.parts {
			if wide && strings.Contains(word, part) {
				return part, list.class
			}
		}
	}
	return "", 0
}

// vocabulary is built on first use, since most commands read no message.
var vocabulary = sync.OnceValue(func() map[string]wordClass {
	classes := map[string]wordClass{}
	for _, list := range english {
		for word := range strings.FieldsSeq(list.words) {
			classes[strings.ReplaceAll(word, "+", " ")] |= list.class
			if first, _, isPair := strings.Cut(word, "+"); isPair {
				classes[first] |= startsPair
			}
		}
	}
	return classes
})

const shortestStem = 5 // bytes

// stemStarts spares comparing each English word with every stem of the other languages.
var stemStarts = sync.OnceValue(func() map[string]bool {
	starts := map[string]bool{}
	for _, list := range otherLanguages() {
		for _, stem := range list.stems {
			starts[stem[:shortestStem]] = true
		}
	}
	return starts
})
