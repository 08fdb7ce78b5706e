package transcript

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/internal/text"
)

// Hosts put text of their own into the user's messages: the editor's selection,
// a command's output, another agent's report. This file takes it out again.

// addSpeech adds what a person, or the agent that briefs a subagent, put into a message.
func (r *Record) addSpeech(speaker Role, message string) {
	if plan, ok := approvedPlan(strings.TrimSpace(message)); ok && speaker == User {
		r.add(Approval, "approved this plan:\n"+plan)
		return
	}
	r.add(speaker, typed(message))
}

// approvedPlan returns the plan in the message that a host sends when a person accepts one.
func approvedPlan(message string) (string, bool) {
	for _, lead := range [...]string{"Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:"} {
		if plan, ok := strings.CutPrefix(message, lead); ok {
			plan, _, _ = strings.Cut(plan, "\nIf you need specific details from before exiting plan mode")
			return strings.TrimSpace(withoutBlocks(plan)), true
		}
	}
	return "", false
}

// typed returns the part of a message that a person typed.
func typed(message string) string {
	message = strings.TrimSpace(message)
	if strings.HasPrefix(message, "<command-") {
		return slashCommand(message)
	}
	// A notification is all the host's, even the line that follows its block.
	if first, _, _ := strings.Cut(message, ">"); strings.HasPrefix(first, "<") && strings.HasSuffix(first, "notification") {
		return ""
	}
	// Codex's editor extensions put the open files and the selection above this heading.
	if at := strings.LastIndex("\n"+message, "\n## My request"); at >= 0 {
		_, message, _ = strings.Cut(message[at:], ":")
	}
	message = strings.TrimSpace(withoutBlocks(message))
	notices := []string{
		"[Request interrupted by user", "Caveat: The messages below",
		"The user wants to clarify", "This session is being continued from",
		"# AGENTS.md instructions", "# Context from my IDE setup", "# Files mentioned by the user",
	}
	if hookNotice().MatchString(message) || slices.ContainsFunc(notices, func(notice string) bool { return strings.HasPrefix(message, notice) }) {
		return ""
	}
	return message
}

// hookNotice matches the start of what a hook printed, as a host passes it on for any event.
var hookNotice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w+ )?[Oo]peration (stopped|blocked) by hook|^[A-Z][\w:]* hook (feedback|success|additional context|blocking error|stopped continuation)\b`)
})

// slashCommand returns a command as it was typed, if it came with words.
// Its arguments are the one tagged block that is known to hold a person's own.
func slashCommand(message string) string {
	inside := func(tag string) string {
		_, rest, _ := strings.Cut(message, "<"+tag+">")
		inner, _, _ := strings.Cut(rest, "</"+tag+">")
		return strings.TrimSpace(inner)
	}
	if inside("command-args") == "" {
		return ""
	}
	return inside("command-name") + " " + withoutBlocks(inside("command-args"))
}

var anyTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(/?)([A-Za-z_][\w:.-]*)(\s(?:="[^"\n]*"|[^<>])*|/)?>`)
})

// inSentences is the HTML that people type within a sentence, and that no host uses.
const inSentences = "a b i p em strong span div button label li ul td th h1 h2 h3 title"

// isTyped reports whether a tag's name is HTML, a component or a type, as in "<Button> is misplaced".
func isTyped(name string) bool {
	return text.Among(name, inSentences) || name[0] <= 'Z' && name != strings.ToUpper(name)
}

// tag is an opening or a closing tag, and its place in a message.
type tag struct {
	name       string
	start, end int
	closes     bool
}

// withoutBlocks removes each tagged block, whatever its name, so that one which
// a host adds in future stays out too. A tag that nothing closes is a word,
// such as List<Item>, unless it starts a line: then the block was cut short.
func withoutBlocks(message string) string {
	var tags []tag
	lastClosing := map[string]int{}
	for _, at := range anyTag().FindAllStringSubmatchIndex(message, -1) {
		t := tag{name: message[at[4]:at[5]], start: at[0], end: at[1], closes: at[3] > at[2]}
		tags = append(tags, t)
		if t.closes {
			lastClosing[t.name] = t.start
		}
	}
	var kept strings.Builder
	from := 0
	for i, t := range tags {
		if t.start < from {
			continue
		}
		before := strings.TrimRight(message[from:t.start], " \t")
		startsLine := before == "" || strings.HasSuffix(before, "\n")
		isClosed := !t.closes && lastClosing[t.name] > t.start
		startsSentence := !isClosed && isTyped(t.name) && strings.HasPrefix(message[t.end:], " ")
		if startsSentence || !startsLine && (!isClosed || text.Among(t.name, inSentences)) {
			continue
		}
		kept.WriteString(message[from:t.start])
		switch {
		case t.closes || strings.HasSuffix(message[:t.end], "/>"):
			from = t.end
		case isClosed:
			from = blockEnd(tags[i:], lastClosing[t.name])
		default:
			from = len(message)
		}
	}
	return kept.String() + message[from:]
}

// blockEnd returns the end of the block that the first tag opens. That is the
// last of a run of closing tags, since what a block quotes may hold one too.
func blockEnd(tags []tag, lastClosing int) (end int) {
	for _, t := range tags {
		same := t.name == tags[0].name
		if t.start > lastClosing || same && !t.closes && end > 0 {
			break
		}
		if same && t.closes {
			end = t.end
		}
	}
	return end
}
