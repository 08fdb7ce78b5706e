package ci

import (
	"regexp"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/text"
)

// FuzzReport looks for text from a commit that GitHub would take for a command or for markup.
func FuzzReport(f *testing.F) {
	f.Add("a\n  ::error::b ##[group]c")
	f.Add(" \x7f::error::a #\u202e#[error]b")
	f.Add("a,line=1::b%0A\r::stop-commands::x")
	f.Add("| [a](https://example.com) <img> `b` \\| @someone #1")
	command := regexp.MustCompile(`(?m)^[\s\pZ]*::|##\[`)
	annotations := regexp.MustCompile(`^(::(error|warning) (file=[^,:\r\n]*,line=1,)?title=errlog::[^\r\n]*\n){3}$`)
	escaped := regexp.MustCompile(`\\[[:punct:]]|&[lg]t;`)
	f.Fuzz(func(t *testing.T, s string) {
		// The printer cleans what it is given, which must not join a command together.
		if shown := text.Clean(Inert(s)); command.MatchString(shown) {
			t.Errorf("%q is shown as %q", s, shown)
		}
		p := gate.Problem{Message: s, Hints: []string{s}, File: s}
		result := check.ResultOf(gate.Verdict{Refusal: &p, Warnings: []gate.Problem{p}})
		result.Commit, result.Subject = "0123456789", s
		report := &check.Report{Warnings: []gate.Problem{p}, Results: []check.Result{result}}
		if got := text.Clean(Annotations(report)); !annotations.MatchString(got) {
			t.Errorf("%q gives the annotations %q", s, got)
		}
		if rest := escaped.ReplaceAllString(markdown(s), " "); strings.ContainsAny(rest, "\r\n\\`*_[]|<>&@#") || strings.Contains(rest, "://") {
			t.Errorf("%q gives the cell %q", s, markdown(s))
		}
	})
}
