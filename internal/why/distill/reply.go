package distill

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// ErrShape is a reply that is not what was asked for. Its chunk is not done.
var ErrShape = errors.New("the model's reply is not of the expected shape")

const (
	maxTitle = 200
	maxText  = 4000
)

// claim is a decision as the model gives it.
type claim struct {
	Title, Status, StatusNote, Body             string
	Touches                                     []string
	ConsideredRejected, Risk, ReviewerAttention string
	Supersedes                                  string
	Turn                                        json.RawMessage // a bad one costs the status, not the decision
}

// answer is the object that a reply was asked to be.
type answer struct {
	Intent    string
	Decisions []json.RawMessage
}

// findAnswer passes over what models put around their JSON: thoughts, prose and code fences.
func findAnswer(reply string) (answer, bool) {
	if _, after, ok := strings.Cut(reply, "</think>"); ok && !strings.HasPrefix(strings.TrimSpace(reply), "{") {
		reply = after
	}
	for at := range len(reply) {
		var a answer
		if reply[at] == '{' && json.NewDecoder(strings.NewReader(reply[at:])).Decode(&a) == nil && a.Decisions != nil {
			return a, true
		}
	}
	return answer{}, false
}

// Checker judges the reply to one chunk.
type Checker struct {
	Filter  Filter
	Chunk   Chunk
	Session string                    // names the transcript
	Exists  func(pattern string) bool // whether a Touches pattern names something in the repository
}

// Check returns the decisions of a reply that pass, and for each other one the
// reason why not. A reason never repeats the decision's text.
func (c Checker) Check(reply string) (batch packedit.Batch, dropped []string, err error) {
	parsed, ok := findAnswer(reply)
	if !ok {
		return batch, nil, ErrShape
	}
	turns := c.Chunk.numbered()
	quoted, proof := quotesIn(turns), evidence(turns)
	if c.leak(quoted, parsed.Intent) == "" {
		batch.Intent = tidy(parsed.Intent, maxText)
	}
	malformed := 0
	for _, raw := range parsed.Decisions {
		var d claim
		if json.Unmarshal(raw, &d) != nil || !d.wellFormed() {
			malformed++
			dropped = append(dropped, "it lacks a title, a status, touches or a body")
			continue
		}
		if leak := c.leak(quoted, d.texts()...); leak != "" {
			dropped = append(dropped, "it holds "+leak)
			continue
		}
		if d.Touches = c.realPaths(d.Touches); len(d.Touches) == 0 {
			dropped = append(dropped, "it names no path of the repository")
			continue
		}
		draft := packedit.Draft{Decision: d.decision()}
		turn, cited := proof.turn(d.Turn)
		if cited {
			draft.Origin = whypack.Hash(fmt.Sprint(c.Session, " ", turn.Offset))
		}
		if draft.Status != whypack.Discussed && (!cited || !proof.supports(turn, draft.Decision)) {
			draft.Status, draft.Note = whypack.Discussed, ""
		}
		batch.Drafts = append(batch.Drafts, draft)
	}
	if malformed > 0 && malformed == len(parsed.Decisions) {
		return packedit.Batch{}, nil, ErrShape
	}
	return batch, dropped, nil
}

func (d claim) status() string { return strings.ToLower(strings.TrimSpace(d.Status)) }

func (d claim) wellFormed() bool {
	return text.Line(d.Title) != "" && text.Line(d.Body) != "" && d.Touches != nil && whypack.KnownStatus(d.status())
}

func (d claim) texts() []string {
	return append([]string{d.Title, d.StatusNote, d.Body, d.ConsideredRejected, d.Risk, d.ReviewerAttention}, d.Touches...)
}

func (d claim) decision() whypack.Decision {
	return whypack.Decision{
		Title: tidy(d.Title, maxTitle), Status: d.status(), Note: tidy(d.StatusNote, maxTitle), Touches: d.Touches,
		Body: tidy(d.Body, maxText), Considered: tidy(d.ConsideredRejected, maxText), Risk: tidy(d.Risk, maxText),
		Attention: tidy(d.ReviewerAttention, maxText), Supersedes: tidy(d.Supersedes, maxTitle),
	}
}

// tidy also masks text that only looks like a secret. Such text does not cost the
// decision, as a sure secret does, but it should not be committed either.
func tidy(s string, limit int) string {
	return text.Clip(strings.TrimSpace(secret.Redact(plain(s))), limit)
}

func (c Checker) leak(quoted quotes, texts ...string) string {
	for _, s := range texts {
		switch leak := c.Filter.Leak(s); {
		case leak != "":
			return leak
		case money().MatchString(text.Line(s)):
			return "a sum of money"
		case quoted.in(s):
			return "a run of the user's own words"
		}
	}
	return ""
}

// realPaths keeps the patterns that name something in the repository, or a
// file that the agent changed in this chunk, which may be gone by now.
func (c Checker) realPaths(touches []string) (kept []string) {
	for _, touch := range touches {
		touch = strings.TrimPrefix(filepath.ToSlash(strings.Trim(touch, "` \t")), filepath.ToSlash(c.Chunk.Root)+"/")
		if strings.HasPrefix(touch, "/") {
			continue
		}
		touch = pathmatch.Normal(touch)
		if !safefile.Inside(touch) || touch == "." || slices.Contains(kept, touch) {
			continue
		}
		match := pathmatch.Rooted([]string{touch}).Match
		if slices.ContainsFunc(c.Chunk.Turns, func(t Turn) bool { return slices.ContainsFunc(t.Files, match) }) || c.Exists(touch) {
			kept = append(kept, touch)
		}
	}
	return kept
}
