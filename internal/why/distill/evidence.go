package distill

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
	"github.com/errlog-dev/errlog/internal/text/words"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// commonplace is the words, beside those of grammar, that any request and any title may share.
const commonplace = "add instead keep let make over please rather use used using"

// evidence checks a status against the turn that the model points to.
type evidence []Turn

func (e evidence) turn(number json.RawMessage) (Turn, bool) {
	n, err := strconv.Atoi(strings.Trim(string(number), `"`))
	if err != nil || n < 1 || n > len(e) {
		return Turn{}, false
	}
	return e[n-1], true
}

func (e evidence) supports(t Turn, d whypack.Decision) bool {
	title := terms(d.Title)
	if d.Status == whypack.Directed {
		switch t.Role {
		case transcript.User:
			return speaksOf(t.Text, title, d)
		case transcript.Approval:
			return speaksOf(t.Text+"\n"+e.planBefore(t), title, d)
		}
		return false
	}
	// The agent did not choose alone what a request or an approved plan spells out.
	for _, other := range e {
		if other.Role == transcript.Approval {
			other.Text += "\n" + e.planBefore(other)
		}
		if isRequest(other.Role) && spellsOut(other.Text, title) {
			return false
		}
	}
	return !isRequest(t.Role) && (slices.ContainsFunc(t.Files, pathmatch.Rooted(d.Touches).Match) || speaksOf(t.Text, title, d))
}

// speaksOf reports whether a text shares a word with the title, or three with the body.
func speaksOf(s string, title map[string]bool, d whypack.Decision) bool {
	said := terms(s)
	return shared(title, said) >= 1 || shared(terms(d.Body), said) >= 3
}

// spellsOut reports whether one line holds three quarters of a title's words.
// A whole page would hold any title's words by chance.
func spellsOut(s string, title map[string]bool) bool {
	for line := range strings.Lines(s) {
		if len(title) > 0 && 4*shared(title, terms(line)) >= 3*len(title) {
			return true
		}
	}
	return false
}

// planBefore returns what the agent last said before an approval.
func (e evidence) planBefore(approval Turn) string {
	for _, t := range slices.Backward(e) {
		if t.Offset < approval.Offset && t.Role == transcript.Agent {
			return t.Text
		}
	}
	return ""
}

func terms(s string) map[string]bool {
	stems := map[string]bool{}
	for word := range words.Scan(s) {
		if word := string(word); !words.Filler(word) && !text.Among(word, commonplace) {
			stems[words.Stem(word)] = true
		}
	}
	return stems
}

func shared(a, b map[string]bool) (n int) {
	for term := range a {
		if b[term] {
			n++
		}
	}
	return n
}
