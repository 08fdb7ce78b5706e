package undo

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

func init() { testenv.SeedRapid() }

func TestLinesThatCount(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"a.go", "x := 1 // one\n}\n\t*p = 2\n//go:build linux\n", "x:=1 *p=2 //go:buildlinux"},
		{"a.go", "a /* b */ c\n/* d\ne */ f\ng();// h\n", "ac f g();"},
		{"a.go", "x := a\n\t* b\n", "x:=a *b"},
		{"a.go", "get(\"a // b\")\nglob := `\nrm /*\n`\nnext() /* c */\n", `get("a // b") glob:=` + "` rm/* next()"},
		{"a.js", "join( ' ' , parts )\nit's  so \r\n", "join(' ',parts) it'sso"},
		{"a.go", "/* never closed\nx\n", "/*neverclosed x"},
		{"a.c", "#include <a.h>\n", "#include<a.h>"},
		{"a.py", "'''Module.'''\ndef f():\n  \"\"\"One\n  two\"\"\"\n  return a // b  # c\n", "deff(): returna//b"},
		{"a.py", "run(\n  \"\"\"select\n  1\n  \"\"\"\n)\nx\n", `run( """select 1 x`},
		{"a.sh", "#!/bin/sh\necho $# a#b # c\n", "#!/bin/sh echo$#a#b"},
		{"a.sql", "select 1 -- one\n", "select1"},
		{"a.html", "<!-- a\nb -->\n<p>\n", "<p>"},
	} {
		var got []string
		r := newStripper(c.name, c.src)
		for line := range strings.Lines(c.src) {
			if s := r.next(line); len(s) > 0 {
				got = append(got, string(s))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s %q: got %q, want %s", c.name, c.src, got, c.want)
		}
	}
}

func edit(from, to string) []Edit { return []Edit{{OldPath: "a.go", Path: "a.go", Old: from, New: to}} }

// judge finds a fix as the cache does, by its keys.
func judge(fix Fix, from, to string) (Finding, bool) {
	c := NewChange(edit(from, to), func(string) string { return from })
	if shared(fix.Keys(), c.Keys()) == 0 {
		return Finding{}, false
	}
	return c.Undoes(fix)
}

func TestAnExactReversalIsBlocked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var buggy, fixed strings.Builder
		for i, kind := range rapid.SliceOfN(rapid.SampledFrom([]string{"kept", "kept", "added", "removed"}), 1, 40).Draw(t, "lines") {
			line := fmt.Sprintf("%s%d(%s)\n", kind, i, strings.Repeat("x", rapid.IntRange(0, 20).Draw(t, "length")))
			if kind != "added" {
				buggy.WriteString(line)
			}
			if kind != "removed" {
				fixed.WriteString(line)
			}
		}
		fix := NewFix(edit(buggy.String(), fixed.String()))
		if finding, _ := judge(fix, fixed.String(), buggy.String()); finding.Sure != (len(fix) > 0) {
			t.Fatalf("got %+v", finding)
		}
		if n := NewFix(edit(fixed.String(), buggy.String())).TakesBack(fix); n != fix.Size() {
			t.Fatalf("takes back %d of %d lines", n, fix.Size())
		}
		if finding, ok := judge(fix, fixed.String(), strings.ReplaceAll(fixed.String(), ")\n", " ) // remark\r\n\n")); ok {
			t.Fatalf("reformatting gave %+v", finding)
		}
	})
}

func TestABlockThatMovesBack(t *testing.T) {
	a := "a1()\na2(long, list)\na3(long, list)\na4(long, list)\na5()\n"
	b := "b1()\nb2()\nb3()\nb4()\nb5()\nb6()\n"
	if finding, _ := judge(NewFix(edit(a+b, b+a)), b+a, a+b); !finding.Sure {
		t.Errorf("got %+v", finding)
	}
}

func TestBlocksWithLinesInCommonThatChangePlacesAgain(t *testing.T) {
	common := "f := open()\ncheck(f)\ndefer f.Close()\nuse(f)\n"
	buggy := "case plain:\nprepare()\ncase terminal:\n" + common + "case custom:\nlookAtInput()\n" + common
	fixed := "case plain:\nprepare()\nlookAtInput()\n" + common + "case terminal:\n" + common + "case custom:\n"
	if finding, _ := judge(NewFix(edit(buggy, fixed)), fixed, buggy); !finding.Sure {
		t.Errorf("got %+v", finding)
	}
}

func TestALineThatIsDoubledAgain(t *testing.T) {
	once, twice := around("free(buffer)"), around("free(buffer)", "free(buffer)")
	if finding, _ := judge(NewFix(edit(twice, once)), once, twice); !finding.Sure {
		t.Errorf("got %+v", finding)
	}
}

func TestALineChangedInPlaceIsOnlyWarnedAbout(t *testing.T) {
	fixed := "start()\nbuffer = make(rows, columns, depth)\nend()\n"
	finding, ok := judge(NewFix(edit("start()\nend()\n", fixed)), fixed, "start()\nbuffer = nil\nend()\n")
	if !ok || finding.Sure {
		t.Errorf("got %+v, %v", finding, ok)
	}
}

func TestAnOldLineBesideTheFixIsOnlyWarnedAbout(t *testing.T) {

	buggy, fixed := "err = ErrProgramStopped", "err = wrap(ErrProgramStopped, ctx.Cause())"
	for added, sure := range map[string]bool{
		"if outer { err = wrap(ErrProgramStopped, parent.ctx.Cause()) }": false,
		"log(err, ErrProgramStopped, ctx)":                               true,
	} {
		finding, ok := judge(NewFix(edit(around(buggy), around(fixed))), around(fixed), around(buggy+"\n"+added))
		if !ok || finding.Sure != sure {
			t.Errorf("%s: got %+v, %v", added, finding, ok)
		}
	}
}

func TestOldLinesScatteredInAnotherFileAreOnlyWarnedAbout(t *testing.T) {
	fix := NewFix(edit("load()\nexportTheClient()\nexportTheServer()\n", "load()\nexportEverything()\n"))
	change := NewChange([]Edit{{"b.go", "b.go", "types()\nexportEverything()\n", "exportTheServer()\ntypes()\nexportTheClient()\nmore()\n"}}, func(string) string { return "" })
	if finding, ok := change.Undoes(fix); !ok || finding.Sure {
		t.Errorf("got %+v, %v", finding, ok)
	}
}

func TestTheQuotedLinesAreThoseInTheFixsPlace(t *testing.T) {
	buggy, fixed := "two(\nfirstArgument,\nsecondArgument,\nthird)\n", "two(all)\n"
	other := "one(\nthird)\nfirstArgument,\nsecondArgument,\n"
	finding, _ := judge(NewFix(edit(other+buggy, other+fixed)), "a()\n"+other+fixed, "b()\n"+other+buggy)
	var numbers []int
	for _, l := range finding.Lines {
		numbers = append(numbers, l.Number)
	}
	if !slices.Equal(numbers, []int{6, 6, 7, 8, 9}) {
		t.Errorf("got %+v", finding)
	}
}

func FuzzUndoes(f *testing.F) {
	f.Add("a.py", "a\nb\n", "'''c'''\na # d\n", "b\na\n")
	f.Add("a.vue", "<!-- a -->\nb\n", "b /* c */\nd\ne\n", "/* e\n*/ b\n")
	f.Fuzz(func(t *testing.T, name, buggy, fixed, later string) {
		fix := NewFix([]Edit{{name, name, buggy, fixed}})
		fix.Keys()
		NewFiles(func(string) string { return later }).StateOf(fix)
		merge := NewChange([]Edit{{name, name, fixed, later}}, func(string) string { return fixed })
		merge.Loses(fix)
		merge.Touches(fix)
		finding, ok := NewChange([]Edit{{name, name, fixed, later}}, func(string) string { return fixed }).Undoes(fix)
		if ok && (fixed == later || len(finding.Lines) == 0) {
			t.Fatalf("got %+v", finding)
		}
		for _, l := range finding.Lines {
			src := map[byte]string{'-': fixed, '+': later}[l.Sign]
			if have := strings.Split(src, "\n")[l.Number-1]; strings.TrimSpace(have) != l.Text {
				t.Fatalf("line %d is %q, not %q", l.Number, have, l.Text)
			}
		}
	})
}

func TestReadingOnlyAroundAnEditChangesNothing(t *testing.T) {
	long := strings.Repeat("x", 90)
	part := rapid.SliceOfN(rapid.SampledFrom([]string{"/*\n", "*/\n", "a /* b */\n", "glob(\"/*\")\n", "// " + long + "\n", "}\n", "one(" + long + ")\n", "two(" + long + ")\n"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		draw := func() string { return strings.Join(part.Draw(t, "lines"), "") }
		start, end := draw(), draw()
		e := edit(start+draw()+"old()\n"+end, start+draw()+"new()\n"+end)[0]
		a, b := differingLines(e)
		wantA, wantB := trimShared(linesOf(e.Path, e.Old), linesOf(e.Path, e.New))
		if !slices.Equal(keys(wantA), keys(wantB)) && (!slices.Equal(a, wantA) || !slices.Equal(b, wantB)) {
			t.Fatalf("got %v and %v, want %v and %v", a, b, wantA, wantB)
		}
	})
}
