package distill

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// Filter knows what must reach neither a model nor a pack.
type Filter struct{ patterns []*regexp.Regexp }

// NewFilter adds a team's own patterns, which ignore case, to the known secrets.
func NewFilter(patterns []string) (Filter, error) {
	var f Filter
	for _, pattern := range patterns {
		// Either mistake gives a valid expression that never matches.
		if strings.Contains(pattern, "\b") {
			return f, fmt.Errorf(`redaction pattern %q holds a backspace; in JSON, the edge of a word is \\b`, pattern)
		}
		if bare := strings.TrimRight(pattern, "gi"); bare != pattern && len(bare) > 2 && bare[0] == '/' && bare[len(bare)-1] == '/' {
			return f, fmt.Errorf("redaction pattern %q needs neither slashes nor flags", pattern)
		}
		re, err := regexp.Compile("(?i)" + plain(pattern))
		if err != nil {
			return f, fmt.Errorf("redaction pattern %q: %w", pattern, err)
		}
		if re.MatchString("") {
			return f, fmt.Errorf("redaction pattern %q matches every text", pattern)
		}
		f.patterns = append(f.patterns, re)
	}
	return f, nil
}

// plain gives a text the one spelling in which it is searched: a secret or a
// name is still that with colour codes in it, a no-break space or a split accent.
func plain(s string) string {
	if strings.Contains(s, "\x1b[") {
		s = ansi.Strip(s)
	}
	return norm.NFC.String(strings.ReplaceAll(text.Clean(s), "\u00a0", " "))
}

// Scrub masks secrets and the team's patterns.
func (f Filter) Scrub(s string) string {
	s = secret.Redact(plain(s))
	for _, re := range f.patterns {
		s = re.ReplaceAllLiteralString(s, secret.Mask)
	}
	return s
}

// Leak names the kind of private thing that a text holds, or returns "".
func (f Filter) Leak(s string) string {
	s = plain(s)
	if found := secret.Find(s); len(found) > 0 {
		return "a secret (" + found[0].Kind + ")"
	}
	for _, re := range f.patterns {
		if re.MatchString(s) || re.MatchString(text.Line(s)) {
			return "text that a redaction pattern matches"
		}
	}
	return ""
}

// money matches a sum of money. A dollar sign and a small number is as often a
// parameter in SQL or the shell, so that needs a word about paying before it or
// a period or unit after it.
var money = sync.OnceValue(func() *regexp.Regexp {
	const (
		amount   = `\d[\d,.]*\s?(k|m|bn|million|billion)?`
		unit     = `(mo|month|yr|year|day|h|hr|hour|seat|user|head|gb|tb|request|call)\b`
		currency = `(usd|eur|gbp|jpy|cny|inr|chf|cad|aud)`
	)
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`[€£¥₹]\s?\d`, `\d\s?[€£¥₹]`,
		`\$\d+(,\d{3}|\.\d|\d\d|(k|m|bn?)([^\w$]|$)|\s(million|billion)|(\s?/\s?|\s(per|a|an)\s)` + unit + `)`,
		`\b(costs?|price[ds]?|pricing|pay(s|ing)?|paid|fees?|charg(e[ds]?|ing)|bill(s|ed)?|budget|sav(es?|ing)|spend(s|ing)?|spent|worth)\s(\w+\s){0,3}\$\d`,
		`\b` + amount + `\s?(` + currency + `|dollars|euros|bucks)\b`, `\b` + currency + `\s?\d`,
		`\b(revenue|salary|valuation|mrr|(?-i:ARR))\s(of|is|was|at|to)\s\d`, `\b` + amount + `\s(in\s)?(revenue|mrr|(?-i:ARR))\b`,
	}, "|"))
})
