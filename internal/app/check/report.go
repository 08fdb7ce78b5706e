package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Report is the verdicts on a range.
type Report struct {
	Range                     string
	Results                   []Result
	Checked, Refused, Skipped int
	// Preview is true if the commits are old ones, which nobody is to amend.
	Preview  bool
	Warnings []gate.Problem // about the range as a whole
	// Unreviewed is the decisions that an agent made unasked, and that the range adds.
	Unreviewed []whypack.Decision
}

// Result is the verdict on one commit.
type Result struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	OK      bool      `json:"ok"`
	Rule    gate.Rule `json:"rule"`
	Message string    `json:"message"`
	File    string    `json:"file,omitempty"`
	Line    int       `json:"line,omitempty"`

	Skipped    bool      `json:"skipped,omitempty"`
	Entries    []Named   `json:"entries,omitempty"`
	Exemptions []string  `json:"exemptions,omitempty"`
	Warnings   []Warning `json:"warnings,omitempty"`
	Notes      []string  `json:"notes,omitempty"`

	Touched    []Touched   `json:"touched"`
	Flags      []gate.Flag `json:"flags,omitempty"`
	NotApplied []string    `json:"not_applied,omitempty"`
	Proofs     []Proof     `json:"proofs,omitempty"`

	// Verdict has the problems with their hints apart, and none of the log.
	Verdict gate.Verdict `json:"-"`
}

// Warning is a gate.Problem as JSON has it, with the hints in the message.
type Warning struct {
	Rule    gate.Rule `json:"rule"`
	Message string    `json:"message"`
	File    string    `json:"file,omitempty"`
	Line    int       `json:"line,omitempty"`
}

// Named is an entry that a commit names.
type Named struct {
	ID    string `json:"id"`
	Area  string `json:"area"`
	Cause string `json:"cause"`
	// Evidence is set for an entry that a commit of a range fixes.
	Evidence Evidence `json:"evidence,omitempty"`
}

// Touched is an entry whose fix a commit rewrites, and the first line concerned.
type Touched struct {
	Named
	FixedBy string `json:"fixed_by"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

// named copies, or each result would keep its whole version of the log in memory.
func named(e *entry.Entry) Named {
	return Named{ID: e.ID(), Area: strings.Clone(e.Area), Cause: strings.Clone(e.Cause)}
}

// ResultOf puts a verdict in the form that is reported.
func ResultOf(v gate.Verdict) Result {
	r := Result{OK: v.OK(), Exemptions: v.Exemptions, Notes: v.Notes, Touched: []Touched{}, Flags: v.Flags, NotApplied: v.NotApplied}
	for _, w := range v.Warnings {
		r.Warnings = append(r.Warnings, Warning{w.Rule, w.Text(), w.File, w.Line})
	}
	if p := v.Refusal; p != nil {
		r.Rule, r.Message, r.File, r.Line = p.Rule, p.Text(), p.File, p.Line
	}
	for _, e := range v.Entries {
		r.Entries = append(r.Entries, named(e))
	}
	for _, t := range v.Touched {
		if t.Entry != nil {
			r.Touched = append(r.Touched, Touched{named(t.Entry), t.Commit, t.Path, t.Line})
		}
	}
	// A range says once what could not be applied, and not under each commit.
	notes := slices.DeleteFunc(slices.Clone(v.Notes), func(note string) bool { return slices.Contains(v.NotApplied, note) })
	r.Verdict = gate.Verdict{Refusal: v.Refusal, Warnings: v.Warnings, Notes: notes}
	return r
}

func (r *Report) add(commit *git.Commit, subject string, v gate.Verdict) {
	result := ResultOf(v)
	for i, e := range v.Entries {
		result.Entries[i].Evidence = evidenceOf(e, commit.Changes)
	}
	if v.Skipped {
		result = Result{OK: true, Skipped: true, Message: "from before the log", Touched: []Touched{}}
		r.Skipped++
	} else {
		r.Checked++
	}
	if !v.OK() {
		r.Refused++
	}
	for _, why := range v.NotApplied {
		if !slices.ContainsFunc(r.Warnings, func(w gate.Problem) bool { return w.Message == why }) {
			r.warn(why)
		}
	}
	result.Commit, result.Subject = commit.ID, subject
	r.Results = append(r.Results, result)
}

func (r *Report) warn(message string, hints ...string) {
	r.Warnings = append(r.Warnings, gate.Problem{Message: message, Hints: hints})
}

// Summary says in one line what was checked.
func (r *Report) Summary() string {
	s := text.Line(r.Range) + ": " + text.Count(r.Checked, "commit", "commits") + " checked, " + text.Count(r.Refused, "refused", "refused")
	if r.Skipped > 0 {
		s += ", " + text.Count(r.Skipped, "skipped", "skipped") + " (from before the log)"
	}
	return s
}

// Quiet reports whether there is nothing that an author must be told at a push. Git runs
// no commit hook for a revert, so that is where its author first hears what it takes out.
func (r *Report) Quiet() bool {
	reverted := func(f gate.Flag) bool { return f.Kind == gate.FlagReverted }
	return r.Refused == 0 && !slices.ContainsFunc(r.Results, func(c Result) bool {
		return len(c.Warnings) > 0 || slices.ContainsFunc(c.Flags, reverted)
	})
}

// Text lists the commits that there is something to say of, and closes with the count.
func (r *Report) Text() string {
	var b strings.Builder
	for _, c := range r.Results {
		said := c.Verdict.Text("")
		for _, line := range gate.FlagLines(c.Flags) {
			said += "review: " + line + "\n"
		}
		for _, p := range c.Proofs {
			if p.Holds {
				said += "proved: " + text.Line(p.Test) + " " + p.Result + "\n"
			}
		}
		if said != "" {
			fmt.Fprintf(&b, "commit %.8s %s\n", c.Commit, text.Clip(text.Line(c.Subject), 200))
			for line := range strings.Lines(said) {
				b.WriteString("  " + line)
			}
		}
	}
	if r.Refused > 0 && !r.Preview {
		b.WriteString(hint.Format("", "each commit is judged with its own log, so mend the commit itself: git commit --amend, or git rebase -i") + "\n")
	}
	return b.String() + r.Closing()
}

// Closing is what concerns the whole range.
func (r *Report) Closing() string {
	var b strings.Builder
	for _, d := range r.Unreviewed {
		fmt.Fprintf(&b, "unreviewed decision at %s:%d: %s\n", text.Line(d.Path), d.Line, text.Line(d.Title))
	}
	for _, w := range r.Warnings {
		b.WriteString("warning: " + w.Text() + "\n")
	}
	return b.String() + r.Summary() + "\n"
}
