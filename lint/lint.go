// Package lint says what is wrong with a parsed log.
package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// Severity says whether a finding fails the log.
type Severity string

// An Error fails the log. A Warning does only where strictness is asked for.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing wrong, and where.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
}

func (f Finding) String() string {
	return fmt.Sprintf("%s:%d: %s: %s [%s]", f.File, f.Line, f.Severity, f.Message, f.Rule)
}

// Count counts findings by severity.
func Count(findings []Finding) (errors, warnings int) {
	for _, f := range findings {
		if f.Severity == Error {
			errors++
		}
	}
	return errors, len(findings) - errors
}

// Check lists all findings about a log, in the order of its files and lines.
func Check(log entry.Log, statuses []string) []Finding {
	type header struct{ date, area string }
	first := make(map[header]*entry.Entry, log.Len())
	repeats := map[*entry.Entry]*entry.Entry{}
	for e := range log.All() {
		if earlier, ok := first[header{e.Date, e.Area}]; ok {
			repeats[e] = earlier
		} else {
			first[header{e.Date, e.Area}] = e
		}
	}
	return inspect(log, nil, func(r *report) {
		r.errors()
		if r.first {
			r.oddities()
		}
		for i := r.from; i < r.to; i++ {
			e := &r.file.Entries[i]
			r.warnings(e, statuses)
			if earlier := repeats[e]; earlier != nil {
				r.add(Warning, "duplicate", e.Line, "the same date and AREA stand at %s:%d", earlier.File.Path, earlier.Line)
			}
		}
	})
}

// Errors lists only what fails a log, which is all that the gate asks. It passes
// over the entries that are the same in clean, a file known to have no errors, which may be nil.
func Errors(log entry.Log, clean *entry.File) []Finding { return inspect(log, clean, (*report).errors) }

// inspect runs look on batches of each file's entries, in parallel.
func inspect(log entry.Log, clean *entry.File, look func(*report)) []Finding {
	const batchSize = 256 // entries
	var reports []report
	for _, f := range log {
		head, tail := f.Shared(clean)
		for from, end := head, len(f.Entries)-tail; from == head || from < end; from += batchSize {
			reports = append(reports, report{file: f, first: from == head, from: from, to: min(from+batchSize, end)})
		}
	}
	parallel.Each(len(reports), func() func(int) { return func(i int) { look(&reports[i]) } })
	var all []Finding
	start := 0 // of this file's findings
	for i, r := range reports {
		all = append(all, r.findings...)
		if i+1 == len(reports) || reports[i+1].file != r.file {
			slices.SortStableFunc(all[start:], func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
			start = len(all)
		}
	}
	return all
}

// Unsafe lists what makes a file unfit to write to: an edit could make it worse.
func Unsafe(f *entry.File) []Finding {
	r := report{file: f}
	r.structure()
	return r.findings
}

// report is the findings about a file's entries from one index up to another, and the prose after each.
type report struct {
	file     *entry.File
	first    bool // this one tells of the file as a whole too
	from, to int
	findings []Finding
}

func (r *report) add(severity Severity, rule string, line int, format string, args ...any) {
	// A message may quote a line that holds a secret.
	message := secret.Redact(text.Line(fmt.Sprintf(format, args...)))
	r.findings = append(r.findings, Finding{rule, severity, r.file.Path, line, message})
}

func (r *report) structure() {
	switch f := r.file; {
	case f.IsLog():
	case strings.Contains(f.Text, "\x00"):
		r.add(Error, "not-a-log", 1, "this is not an error log: it holds NUL bytes; if it is text, save it as UTF-8")
	default:
		r.add(Error, "not-a-log", 1, `this is not an error log: no line starts "[date] AREA:", and none is a bar of =`)
	}
	for _, odd := range r.file.Oddities {
		if odd.Kind == entry.Conflict {
			r.add(Error, "conflict", odd.Line, "merge conflict marker: keep what is right of each side, and delete the markers")
		}
	}
}

// Secrets finds the secrets in a record that is no error log, such as the notes.
func Secrets(path, src string) []Finding {
	r := report{file: &entry.File{Path: path, Text: src, EOL: "\n"}}
	r.secrets()
	return r.findings
}

func (r *report) secrets() {
	f := r.file
	start, end, line := 0, len(f.Text), 1
	if r.from > 0 {
		start, line = f.Entries[r.from].Start, f.Entries[r.from].Line
	}
	if r.to < len(f.Entries) {
		end = f.Entries[r.to].Start
	}
	src, counted := f.Text[start:end], 0
	for _, m := range secret.Find(src) {
		line, counted = line+f.Lines(src[counted:m.Start]), m.Start
		r.add(Error, "secret", line, "this looks like a secret (%s): take it out, and revoke it if it was shared", m.Kind)
	}
}

func (r *report) errors() {
	if r.first {
		r.structure()
	}
	r.secrets()
	required := slices.DeleteFunc(slices.Clone(entry.Specs()), func(s entry.Spec) bool { return !s.Required })
	for i := r.from; i < r.to; i++ {
		e := &r.file.Entries[i]
		for _, spec := range required {
			if *spec.Text(&e.Values) == "" {
				r.add(Error, "missing-field", e.Line, "%s has no %s%s", title(e), spec.Name, buried(e, spec.Name))
			}
		}
		for _, pattern := range e.Forbid {
			if _, err := regexp.Compile(pattern); err != nil {
				r.add(Error, "forbid", lineOf(e, entry.FieldForbid, pattern), "FORBID does not compile: %v", err)
			}
		}
		if e.End-e.Start > entry.MaxValue {
			for name, value := range e.Each {
				if len(value) > entry.MaxValue && !entry.IsLenient(name) {
					r.add(Error, "too-long", lineOf(e, name, ""), "%s is over the limit of %s", name, text.Size(entry.MaxValue))
				}
			}
		}
	}
}

func (r *report) oddities() {
	conflicted := slices.ContainsFunc(r.file.Oddities, func(odd entry.Oddity) bool { return odd.Kind == entry.Conflict })
	for _, odd := range r.file.Oddities {
		switch {
		case odd.Kind == entry.NearHeader:
			r.add(Warning, "near-header", odd.Line, `this is nearly a header, but starts no entry: write "[2027-01-02] AREA: text" at column 0`)
		case odd.Kind == entry.RepeatedField && !conflicted: // each side of a conflict has the field
			r.add(Warning, "repeated-field", odd.Line, "the entry above has this field already, and only the first counts: is a header missing?")
		}
	}
}

func (r *report) warnings(e *entry.Entry, statuses []string) {
	if _, ok := e.Day(); !ok && e.Date != entry.Always {
		if days := entry.Readings(e.Date); len(days) > 1 {
			r.add(Warning, "date", e.Line, "the date %s is ambiguous: write %s", e.Date, strings.Join(days, " or "))
		} else {
			r.add(Warning, "date", e.Line, "%q is not a date: write it as 2027-01-02, or always", text.Clip(e.Date, 40))
		}
	}
	if e.Status != "" && !slices.Contains(statuses, e.Status) {
		r.add(Warning, "status", lineOf(e, entry.FieldStatus, ""), "unknown status %q: use %s", text.Clip(e.Status, 40), strings.Join(statuses, ", "))
	}
	if e.Fix == "" {
		r.add(Warning, "blank-fix", lineOf(e, entry.FieldFix, ""), "%s has no FIX%s", title(e), buried(e, entry.FieldFix))
	} else if e.Status == entry.Fixed && !e.HasFix() {
		r.add(Warning, "pending-fix", lineOf(e, entry.FieldFix, ""), "%s is FIXED, but its FIX is still pending", title(e))
	}
}

func title(e *entry.Entry) string {
	if e.Area == "" {
		return "the entry"
	}
	return `"` + text.Clip(secret.Redact(e.Area), 60) + `"`
}

// lineOf is the line of a field, with this value if one is given, or else of the header.
func lineOf(e *entry.Entry, name, value string) int {
	for _, f := range e.Fields() {
		if f.Name == name && (value == "" || f.Value == value) {
			return f.Line
		}
	}
	return e.Line
}

// buried explains a field that was typed, but so deep that it continues the one above.
func buried(e *entry.Entry, name string) string {
	for _, f := range e.Fields() {
		for i, line := range strings.Split(e.Text()[f.Start:f.End], "\n") {
			if i > 0 && strings.HasPrefix(strings.ToUpper(strings.TrimSpace(line)), name+":") {
				return fmt.Sprintf(": line %d is indented deeper than the first field, so it continues %s", f.Line+i, f.Name)
			}
		}
	}
	return ""
}

// Summary is the closing count.
func Summary(entries int, findings []Finding) string {
	errors, warnings := Count(findings)
	return text.Count(entries, "entry", "entries") + ": " + text.Count(errors, "error", "errors") + ", " + text.Count(warnings, "warning", "warnings")
}
