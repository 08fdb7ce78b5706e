package runner

import (
	"slices"
	"testing"
)

func TestCasesOf(t *testing.T) {
	for _, c := range []struct {
		file, source, name string
		reported, want     []string
	}{
		{"a_test.go", "", "TestA", []string{"TestA", "TestA::sub", "TestAB"}, []string{"TestA", "TestA::sub"}},
		{"a_test.go", "", "TestA/two words", []string{"TestA", "TestA::two_words"}, []string{"TestA::two_words"}},
		{"a_test.go", "", "TestMethod", []string{"TestSuite", "TestSuite::TestMethod"}, []string{"TestSuite::TestMethod"}},
		{"a.test.js", "", "adds", []string{"adds", "cart::adds"}, []string{"adds"}},
		{"a.test.js", "", "cart::takes %i (a+b)", []string{"cart::takes 1 (a+b)", "cart::takes 1 (aab)"}, []string{"cart::takes 1 (a+b)"}},
		{"a.test.js", "describe(kind, () => {", "kind::is ${n}", []string{"list::is 2", "list::was 2"}, []string{"list::is 2"}},
		{"a.test.js", "", `splits at \n`, []string{"splits at \n"}, []string{"splits at \n"}},
		{"test_a.py", "", "test_%s", []string{"test_a"}, nil},
	} {
		var cases []testCase
		for _, name := range c.reported {
			cases = append(cases, testCase{Name: name})
		}
		var got []string
		for _, own := range (&job{file: c.file, source: c.source}).casesOf(c.name, cases) {
			got = append(got, own.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s in %s: got %q, want %q", c.name, c.file, got, c.want)
		}
	}
}

// FuzzRead gives each runner's reader any output, under any test's name.
func FuzzRead(f *testing.F) {
	f.Add("TestA", `{"Action":"run","Test":"TestA"}`+"\n"+`{"Action":"fail","Test":"TestA"}`)
	f.Add("a", `{"name":"a","state":"failed","output":"x"}`)
	f.Add("a %s", `{"testResults":[{"name":"/a.js","assertionResults":[{"title":"a 1","status":"failed"}]}]}`)
	f.Add("a", "\nrunning 1 test\ntest a ... FAILED\n---- a stdout ----\nx\n")
	place := &Place{Root: f.TempDir()}
	f.Fuzz(func(t *testing.T, name, output string) {
		for _, r := range runners {
			j := &job{Place: place, file: "a" + r.extensions[0], names: []string{name}}
			got := j.outcomes(r.read(j, []byte(output), []byte(output)), Outcome{}, 1)
			if !slices.Contains([]State{Passed, Failed, Skipped, Unbuilt, Absent}, got[0].State) {
				t.Errorf("%s gives the state %q", r.name, got[0].State)
			}
		}
	})
}
