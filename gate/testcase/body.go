package testcase

// This file knows the ways to silence a test that look alike in every language.

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const bareReturn = `return(?:@\w+| None| nil| null| undefined| Ok\(\(\)\)| Task\.CompletedTask)?;?`

type bodyPatterns struct{ returns, guard, never, placeholder, emptyHead *regexp.Regexp }

var inBody = sync.OnceValue(func() bodyPatterns {
	return bodyPatterns{
		returns: regexp.MustCompile(`^` + bareReturn + `$`),
		guard:   regexp.MustCompile(`^if\b.*[ ){:]` + bareReturn + `(?: *\})?$|^(?:return|next) (?:if|unless) `),
		never:   regexp.MustCompile(`^if[ (]+(?:false|False|0)\b[ ):{]*$`),
		placeholder: regexp.MustCompile(`^(?i:pass|\.\.\.|["'_]+|` + bareReturn + `|(?:t\.Logf?|console\.log|print\w*!?)\(.*` +
			`|(?:[\w$]+(?:\.|->))?(?:assert|expect)[\w.!]*[ (]+(?:t, )?true\b[\w .()]*;?)$`),
		emptyHead: regexp.MustCompile(`\{ *\}\)?;?$|: *pass$`),
	}
})

// statements are the lines below the test's head, less lone brackets.
func (t Test) statements() []line {
	return slices.DeleteFunc(slices.Clone(t.lines[t.head+1:]), func(l line) bool { return l.continued || l.key() == 0 })
}

// checks is the text below the head, which stays when a test gets another name, signature or annotation.
func (t Test) checks() string {
	if t.Name == "" {
		return ""
	}
	var b strings.Builder
	for _, l := range t.statements() {
		b.WriteString(squeeze(l.text))
	}
	return b.String()
}

// shortCuts counts the places where the test returns before its end, or leads around its own lines.
func (t Test) shortCuts() int {
	p := inBody()
	isDocString := func(l line) bool { return strings.Trim(l.code, `"'_`) == "" }
	body := slices.DeleteFunc(t.statements(), isDocString)
	if len(body) < 2 {
		return 0
	}
	n := count(p.never, body)
	for _, l := range body[:len(body)-1] {
		if l.indent == body[0].indent && matches(p.returns, l) {
			n++
		}
	}
	// Further down, a return under a condition is more often there for the type checker.
	opensIf := strings.HasPrefix(body[0].code, "if ") || strings.HasPrefix(body[0].code, "if(")
	if matches(p.guard, body[0]) || opensIf && matches(p.returns, body[1]) {
		n++
	}
	return n
}

// isEmpty reports whether the test has nothing in it that could fail.
func (t Test) isEmpty() bool {
	if t.Name == "" {
		return len(t.lines) == 0
	}
	if t.head == len(t.lines)-1 {
		return matches(inBody().emptyHead, t.lines[t.head])
	}
	body := t.statements()
	return count(inBody().placeholder, body) == len(body)
}
