// Package packlint says what is wrong with a why-pack.
package packlint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
	"github.com/errlog-dev/errlog/lint"
)

// Check lists the findings about a pack's text, in the order of its lines.
func Check(path, source string) []lint.Finding {
	p := whypack.Parse(path, source)
	var findings []lint.Finding
	add := func(severity lint.Severity, rule string, line int, message string) {
		findings = append(findings, lint.Finding{Rule: rule, Severity: severity, File: path, Line: line, Message: message})
	}
	if p.Conflict != 0 {
		add(lint.Error, "conflict", p.Conflict, "merge conflict marker: resolve the conflict in this pack")
	}
	if err := whypack.Legible(source); err != nil {
		add(lint.Error, "not-a-pack", 1, "this pack cannot be read: "+err.Error())
	}
	findings = append(findings, lint.Secrets(path, source)...)
	if p.OpenFence != 0 {
		add(lint.Warning, "open-fence", p.OpenFence, "nothing closes this code fence, so Markdown shows the rest of the pack as code")
	}
	first := make(map[string]int, len(p.Decisions))
	for _, d := range p.Decisions {
		warn := func(rule, problem string) {
			add(lint.Warning, rule, d.Line, `"`+text.Clip(secret.Redact(text.Line(d.Title)), 60)+`" `+problem)
		}
		if !whypack.KnownStatus(d.Status) {
			warn("decision-status", "needs a Status of directed, discussed or agent-initiated")
		}
		// "(unspecified)" is grepathy's way to say that there are none.
		if len(d.Touches) == 0 && !strings.Contains(p.Source(d), "(unspecified)") {
			warn("decision-touches", "has no Touches, so no edit brings it up")
		}
		if d.SupersededBy != "" {
			continue
		}
		if earlier, ok := first[d.Title]; ok {
			warn("duplicate", fmt.Sprintf("also stands at line %d", earlier))
		} else {
			first[d.Title] = d.Line
		}
	}
	slices.SortStableFunc(findings, func(a, b lint.Finding) int { return cmp.Compare(a.Line, b.Line) })
	return findings
}
