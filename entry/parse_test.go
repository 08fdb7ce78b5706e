package entry

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

func init() { testenv.SeedRapid() }

const clean = `[2027-01-02] AREA: total is off
  ERROR: a cent too much
  CAUSE: each line is rounded,
         so the errors add up
  FIX: round once
  STATUS: FIXED.
`

var cleanValues = Values{
	Date: "2027-01-02", Area: "total is off", Error: "a cent too much",
	Cause: "each line is rounded,\nso the errors add up", Fix: "round once", Status: Fixed,
}

func TestTypedFormsReadTheSame(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap("\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, src := range map[string]string{
		"clean":              clean,
		"CRLF":               swap("\n", "\r\n"),
		"CR":                 swap("\n", "\r"),
		"BOM":                "\ufeff" + clean,
		"UTF-16":             utf16,
		"no last newline":    strings.TrimSpace(clean),
		"trailing spaces":    swap("\n", " \t\n"),
		"lower case":         swap("AREA", "area", "ERROR", "Error", "STATUS: FIXED.", "status: fixed"),
		"tabs":               swap("\n         ", "\n\t\t", "\n  ", "\n\t"),
		"four spaces":        swap("\n  ", "\n    "),
		"no indentation":     swap("\n         ", "\n", "\n  ", "\n"),
		"no-break spaces":    swap("\n  ", "\n\u00a0\u00a0"),
		"shallower later":    swap("\n  FIX", "\nFIX"),
		"wrapped at a field": swap("\n         ", "\n  "),
		"short date":         swap("2027-01-02", "2027/1/2"),
		"date in words":      swap("2027-01-02", "2 Jan 2027"),
		"date and time":      swap("2027-01-02", "2027-01-02 14:05"),
		"on the next line":   swap("ERROR: ", "ERROR:\n    ", "CAUSE: ", "CAUSE:\n         ", "AREA: ", "AREA:\n  "),
		"spaced colons":      swap(":", " :"),
		"no spaces":          swap("] ", "]", ": ", ":", "\n         ", "\n        "),
		"blank lines":        swap("\n  FIX", "\n\n  FIX"),
		"status with a note": swap("FIXED.", "**Fixed** — since Monday"),
		"unknown field":      swap("  STATUS", "  OWNER: billing\n  STATUS"),
		"prose around":       "My log\n\n" + clean + "\nError: this is prose\n  and so is this\n",
	} {
		f, err := Read("errors.txt", []byte(src))
		if err != nil || len(f.Entries) != 1 || !f.Entries[0].Equal(&cleanValues) {
			t.Errorf("%s: got %+v, %v", name, f.Entries, err)
		} else if tidy := Parse("", f.Entries[0].Tidy()); !tidy.Entries[0].Equal(&cleanValues) {
			t.Errorf("%s: tidied to %q", name, tidy.Text)
		}
	}
}

func TestOddities(t *testing.T) {
	for line, want := range map[string][]Oddity{
		"  [2027-01-03] AREA: indented":     {{NearHeader, 8}},
		"AREA: no tag":                      {{NearHeader, 8}},
		"2027-01-03 AREA: no brackets":      {{NearHeader, 8}},
		"[2027-01-03] no word":              {{NearHeader, 8}},
		"### [2027-01-03] AREA: heading":    {{NearHeader, 8}},
		"<<<<<<< HEAD":                      {{Conflict, 8}},
		"  ERROR: whose header went astray": {{RepeatedField, 8}},
		"  [YYYY-MM-DD] AREA: <template>":   nil,
		"Areas of concern: none":            nil,
		"=======":                           nil,
	} {
		f := Parse("", clean+"\n"+line+"\n")
		if !slices.Equal(f.Oddities, want) || !f.Entries[0].Equal(&cleanValues) || f.Entries[0].Text() != clean {
			t.Errorf("%q: got %v and the entry %q", line, f.Oddities, f.Entries[0].Text())
		}
	}
}

func TestAmbiguousDate(t *testing.T) {
	if got := Readings("02/01/2027"); !slices.Equal(got, []string{"2027-01-02", "2027-02-01"}) {
		t.Errorf("got %v", got)
	}
	if got := plainDate("25/12/2026"); got != "2026-12-25" {
		t.Errorf("got %v", got)
	}
}

// awkward is text made of the pieces that mean something in a log.
func awkward() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.StringN(0, 6, -1), rapid.SampledFrom([]string{
		"\n", "\n", "\n", "\r\n", "\r", "  ", "\t", "\u00a0", "\xe9", "word", ",",
		"[2027-01-02] AREA: ", "ERROR: ", "CAUSE:", "  FIX: ", "  STATUS: FIXED", "FILES: ", "NOTE: ",
		"==========", "<<<<<<< ", "ARCHIVED ENTRIES", "5) TO ADD A NEW ENTRY", clean,
	}))
	return rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(piece, 0, 24).Draw(t, "pieces"), "") })
}

func anyValues(t *rapid.T) Values {
	value := awkward().Filter(func(s string) bool { return !strings.Contains(s, "\x00") })
	v := Values{
		Date: "2027-01-02", Area: "a " + value.Draw(t, "area"), Error: value.Draw(t, "error") + "e", Cause: "c" + value.Draw(t, "cause"),
		Fix: value.Draw(t, "fix"), Status: Open, Lesson: value.Draw(t, "lesson"),
		Files: rapid.SliceOfN(value, 0, 2).Draw(t, "files"), Tried: rapid.SliceOfN(value, 0, 2).Draw(t, "tried"),
	}
	if err := v.Normalize(); err != nil {
		t.Fatal(err)
	}
	return v
}

// checkParse holds for any input.
func checkParse(fail func(format string, args ...any), data []byte) {
	f, err := Read("", data)
	if err != nil || bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return // UTF-16 is written back as UTF-8
	}
	printed, at := "", 0
	for i := range f.Entries {
		e := &f.Entries[i]
		printed, at = printed+f.Text[at:e.Start]+e.Text(), e.End
		if same := e.With(&e.Values); strings.TrimRight(same, "\r\n") != strings.TrimRight(e.Text(), "\r\n") {
			fail("an edit that changes nothing made %q of %q", same, e.Text())
		}
		_ = e.Tidy()
	}
	if printed+f.Text[at:] != f.Text || !bytes.Equal(f.Bytes(), data) {
		fail("%q printed as %q", data, f.Bytes())
	}
}

func TestAnyInputPrintsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkParse(t.Fatalf, []byte(awkward().Draw(t, "log"))) })
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte("\ufeff==========\r\nARCHIVED ENTRIES\r\n==========\r\n[always]area:\r\n x\r\n\terror:\r\n\r\n\t\ty"))
	f.Fuzz(func(t *testing.T, data []byte) { checkParse(t.Fatalf, data) })
}

func TestAnyValueReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := anyValues(t)
		f := Parse("", strings.ReplaceAll(clean, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")))
		after := Parse("", string(f.Bytes(f.Add(v.Format(f.EOL)))))
		if len(after.Entries) != 2 || !after.Entries[1].Equal(&v) || !after.Entries[0].Equal(&cleanValues) || len(after.Oddities) > 0 {
			t.Fatalf("added %+v\nread %+v\nfrom %q", v, after.Entries, after.Text)
		}
	})
}

func TestAnyEditReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		indent := rapid.SampledFrom([]string{"\n  ", "\n\t", "\n    ", "\n"}).Draw(t, "indent")
		src := "caf\xe9\n" + strings.ReplaceAll(clean, "\n  ", indent) + "\nprose\n"
		f, v := Parse("", src), anyValues(t)
		e := &f.Entries[0]
		after := Parse("", string(f.Bytes(e.Replace(e.With(&v)))))
		if len(after.Entries) != 1 || !after.Entries[0].Equal(&v) || !strings.HasPrefix(after.Text, "caf\xe9\n[") || !strings.HasSuffix(after.Text, "\n\nprose\n") {
			t.Fatalf("set %+v\ngot %q", v, after.Text)
		}
	})
}

func TestTracebackKeepsItsShape(t *testing.T) {
	for _, trace := range []string{
		"Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\n\nKeyError: 'x'",
		"java.lang.NullPointerException\n\tat A.b(A.java:1)\n\tat A.c(A.java:2)",
	} {
		v := cleanValues
		v.Error = trace
		if err := v.Normalize(); err != nil {
			t.Fatal(err)
		}
		if got := Parse("", v.Format("\n")).Entries[0].Error; got != trace {
			t.Errorf("got %q", got)
		}
	}
}

func TestFind(t *testing.T) {
	var src string
	for _, area := range []string{"webhook parser", "webhook parser (v2)", "API rate limit", "café crash", "支付回调解析失败", "2027 rollover", "db"} {
		src += "[2027-01-02] AREA: " + area + "\n"
	}
	log := Log{Parse("", src)}
	for name, want := range map[string]string{
		"Webhook-Parser.": "webhook parser", "parser v2": "webhook parser (v2)", "rate limit": "API rate limit", "DB": "db",
		"cafe\u0301": "café crash", "回调解析": "支付回调解析失败", log[0].Entries[2].ID(): "API rate limit",
		"webhook": "", "API": "", "e": "", "2027": "", "rate lim": "", "": "", "limit rate": "",
	} {
		got := ""
		if named := log.Find(name).Named(); len(named) > 0 {
			got = named[0].Area
		}
		if got != want {
			t.Errorf("%q names %q, want %q", name, got, want)
		}
	}
}

func TestLongLogReadsInStretches(t *testing.T) {
	const n = 3*batchSize + 1
	block := clean + "AREA: near\n"
	f := Parse("", strings.Repeat(block, n)+"==========\nARCHIVED ENTRIES\n==========\n"+strings.Repeat(block, n))
	if len(f.Entries) != 2*n || len(f.Oddities) != 2*n {
		t.Fatalf("%d entries, %d oddities", len(f.Entries), len(f.Oddities))
	}
	for i, e := range f.Entries {
		if line := 1 + f.Lines(f.Text[:e.Start]); !e.Equal(&cleanValues) || e.Line != line || f.Oddities[i].Line != line+6 || e.Archived != (i >= n) {
			t.Fatalf("entry %d: %+v, oddity %v", i, e.Values, f.Oddities[i])
		}
	}
}
