package ci

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// maxRows keeps a summary well within GitHub's megabyte.
const maxRows = 200

// Annotations gives the workflow commands that mark a report's refusals and warnings.
func Annotations(r *check.Report) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var b strings.Builder
	add := func(level, about string, p gate.Problem) {
		b.WriteString("::" + level + " ")
		if p.File != "" {
			fmt.Fprintf(&b, "file=%s,line=%d,", property.Replace(p.File), max(p.Line, 1))
		}
		fmt.Fprintf(&b, "title=%s::%s\n", property.Replace(strings.TrimSpace("errlog "+string(p.Rule))), data.Replace(text.Shown(about+p.Text())))
	}
	for _, c := range r.Results {
		about := fmt.Sprintf("%.8s %s\n", c.Commit, text.Clip(c.Subject, 200))
		if !c.OK {
			add("error", about, *c.Verdict.Refusal)
		}
		for _, w := range c.Verdict.Warnings {
			add("warning", about, w)
		}
	}
	for _, w := range r.Warnings {
		add("warning", "", w)
	}
	return b.String()
}

// Inert keeps the runner from reading a command in text that commits supply: it
// looks for :: at the start of a line, even after spaces, and for ##[ anywhere.
func Inert(s string) string {
	// Cleaned first, or the printer's cleaning could join a command together.
	lines := strings.SplitAfter(strings.ReplaceAll(text.Shown(s), "##[", "## ["), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[i] = "  | " + strings.TrimLeft(line, " ")
		}
	}
	return strings.Join(lines, "")
}

// WriteSummary appends the report to the job's step summary, if it has one.
func WriteSummary(r *check.Report) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	// The runner's own file, which may be a pipe: it is appended to, not replaced.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(summary(r))
	return errors.Join(err, f.Close())
}

func summary(r *check.Report) string {
	var refused, warned, fixes, exempt, flags, touched, decisions [][]string
	for _, c := range r.Results {
		row := func(cells ...string) []string { return append([]string{c.Commit[:8], markdown(c.Subject)}, cells...) }
		if !c.OK {
			refused = append(refused, row(string(c.Rule), explained(*c.Verdict.Refusal)))
			continue
		}
		for _, w := range c.Verdict.Warnings {
			warned = append(warned, row(explained(w)))
		}
		for _, e := range c.Entries {
			fixes = append(fixes, row(markdown(e.Area), markdown(e.Cause), string(e.Evidence)))
		}
		for _, f := range c.Flags {
			flags = append(flags, row(markdown(f.Message)))
		}
		for _, t := range c.Touched {
			touched = append(touched, row(markdown(t.Area), markdown(t.Cause), fmt.Sprintf("%s:%d", markdown(t.File), t.Line)))
		}
		for _, why := range c.Exemptions {
			exempt = append(exempt, row(markdown(why)))
		}
	}
	for _, d := range r.Unreviewed {
		decisions = append(decisions, []string{markdown(d.Title), fmt.Sprintf("%s:%d", markdown(d.Path), d.Line)})
	}
	var b strings.Builder
	b.WriteString("## errlog\n\n" + markdown(r.Summary()) + "\n")
	for _, w := range r.Warnings {
		b.WriteString("\n**Warning:** " + explained(w) + "\n")
	}
	table(&b, "Refused", refused, "Commit", "Subject", "Rule", "Why")
	table(&b, "Warnings", warned, "Commit", "Subject", "Warning")
	table(&b, "Worth a second look", flags, "Commit", "Subject", "Why")
	table(&b, "Fixes", fixes, "Commit", "Subject", "Error", "Cause", "Evidence")
	table(&b, "Earlier fixes that are rewritten", touched, "Commit", "Subject", "Error", "Cause", "Where")
	table(&b, "Exemptions", exempt, "Commit", "Subject", "Exemption")
	table(&b, "Decisions that an agent made unasked, not yet reviewed", decisions, "Decision", "Where")
	return b.String()
}

// table writes rows whose cells are Markdown already.
func table(b *strings.Builder, title string, rows [][]string, heads ...string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(b, "\n### %s\n\n| %s |\n|%s\n", title, strings.Join(heads, " | "), strings.Repeat("---|", len(heads)))
	start := b.Len()
	for i, row := range rows {
		if i == maxRows || b.Len()-start > 150<<10 {
			fmt.Fprintf(b, "\nAnd %d more.\n", len(rows)-i)
			return
		}
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
}

// explained is a problem as Markdown, with each hint on a line of its own.
func explained(p gate.Problem) string {
	s := markdown(p.Message)
	for _, h := range p.Hints {
		s += "<br>" + hint.Format("", markdown(h))
	}
	return s
}

// markdown makes text show as it is, on one line, with no link or markup in it.
func markdown(s string) string {
	var b strings.Builder
	for _, r := range text.Clip(text.Shown(text.Line(s)), 400) {
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '>':
			b.WriteString("&gt;")
		case strings.ContainsRune("\\`*_[]|~&#!$@", r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return strings.NewReplacer("://", `\://`, "www.", `www\.`).Replace(b.String())
}
