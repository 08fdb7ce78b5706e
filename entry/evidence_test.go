package entry

import (
	"slices"
	"strings"
	"testing"
)

func TestParseTest(t *testing.T) {
	for value, want := range map[string]Test{
		"a/b_test.go::TestTotal":             {Path: "a/b_test.go", Name: "TestTotal"},
		"`./tests/a.py::Cart::test_total`":   {Path: "tests/a.py", Name: "Cart::test_total"},
		`src\a.test.ts::adds (a: 1)`:         {Path: "src/a.test.ts", Name: "adds (a: 1)"},
		"a_test.go::TestNew" + weakSuffix:    {Path: "a_test.go", Name: "TestNew", Weak: true},
		"testdata/script/total.txtar":        {Path: "testdata/script/total.txtar"},
		"my tests/run.sh::":                  {Path: "my tests/run.sh"},
		"none":                               {},
		"n/a":                                {},
		"manual.":                            {},
		"go test ./...":                      {},
		"clicked through checkout.html":      {},
		"../other/a_test.go::TestA":          {},
		"/etc/a_test.go::TestA":              {},
		"https://ci.example.com/job/12":      {},
		"a_test.go::TestA\nand then by hand": {},
	} {
		if got, ok := ParseTest(value); got != want || ok != (want != Test{}) {
			t.Errorf("ParseTest(%q) = %+v, %v; want %+v", value, got, ok, want)
		}
		if again, _ := ParseTest(want.String()); again != want && want.Path != "" {
			t.Errorf("%+v reads back as %+v", want, again)
		}
	}
}

func FuzzParseTest(f *testing.F) {
	f.Add("a/b_test.go::TestTotal" + weakSuffix)
	f.Fuzz(func(t *testing.T, value string) {
		if got, ok := ParseTest(value); ok && (got.Path == "" || strings.HasPrefix(got.Path, "/") || slices.Contains(strings.Split(got.Path, "/"), "..")) {
			t.Errorf("%q names the path %q", value, got.Path)
		}
	})
}

func TestCommitIDs(t *testing.T) {
	v := Values{Commit: []string{"ABCDEF1, 1234567890", "abcdef1 (reverted in 7654321)", "see the release branch", "dead"}}
	if got, want := v.CommitIDs(), []string{"abcdef1", "1234567890"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// TestOwnFieldsReadAsBefore compares a log with the same one in which the names are not errlog's.
func TestOwnFieldsReadAsBefore(t *testing.T) {
	const src = `[2027-01-02] AREA: one
  TEST: before any field
  ERROR: it printed
  Output: 3
  test: 4
  CAUSE: c
  OUTPUT: first
  OUTPUT: second
  TEST: by hand
  STATUS: FIXED.

  COMMIT: a note below the entry
`
	other := strings.NewReplacer("TEST", "XEST", "OUTPUT", "XUTPUT", "COMMIT", "XOMMIT").Replace(src)
	got, want := Parse("", src), Parse("", other)
	e := &got.Entries[0]
	if len(got.Oddities) > 0 || e.End != want.Entries[0].End || e.Error != want.Entries[0].Error || e.Error != "it printed\nOutput: 3\ntest: 4" {
		t.Errorf("read %+v with %v, want %+v", e, got.Oddities, want.Entries[0])
	}
	if e.Output != "first" || !slices.Equal(e.Test, []string{"by hand"}) || e.Tests() != nil || e.Commit != nil {
		t.Errorf("read %+v", e.Values)
	}
	changed := e.Values
	changed.Overlay(&Values{Test: []string{"a_test.go::TestA"}})
	if lines := e.With(&changed); strings.Replace(lines, "  TEST: a_test.go::TestA\n", "", 1) != e.Text() {
		t.Errorf("an added TEST gives\n%s", lines)
	}
}
