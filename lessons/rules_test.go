package lessons

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const bar = "==========\n"

var oneLesson = []Lesson{{Title: "totals", Lesson: "Round once.", Entries: []string{"a1"}, Times: 1}}

func TestSection(t *testing.T) {
	for rules, want := range map[string]string{
		"7) LESSONS LEARNED FROM THE ERROR LOG\n" + bar + "mine\n\n" + bar + "8) NEXT\n": "mine",
		"\ufeffLESSONS LEARNED\r\n----\r\none\r\n1) two\r\n8) NEXT\r\n":                  "one\n1) two",
		"# A\n## Lessons learned\n### Deeper\n```\n# code\n```\n## Next\nno":             "### Deeper\n```\n# code\n```",
		"~~~\n## Lessons learned\nexample\n~~~\n## Lessons learned\nmine\n":              "mine",
		"<!--\n## Lessons learned\nold\n-->\n## Lessons learned\nmine\n":                 "mine",
		"LESSONS LEARNED are kept below.\n2) read the LESSONS LEARNED\nno\n":             "",
		"no\n" + fence().Begin + "\nmoved\n" + fence().End + "\n":                        "moved",
	} {
		if got := Section(rules); got != want {
			t.Errorf("Section(%q) = %q, want %q", rules, got, want)
		}
	}
}

func TestApplyKeepsAllOtherText(t *testing.T) {
	for _, eol := range []string{"\n", "\r\n", "\r"} {
		before := strings.ReplaceAll("\ufeffcaf\xe9\n"+bar+"7) LESSONS LEARNED\n"+bar, "\n", eol)
		after := strings.ReplaceAll("my own\n\n"+bar+"8) NEXT\n"+bar+"last", "\n", eol)
		got, err := Apply(before+after, oneLesson, false)
		if err != nil || !strings.HasPrefix(got, before+fence().Begin+eol) || !strings.HasSuffix(got, fence().End+eol+after) {
			t.Errorf("got %q, %v", got, err)
		}
		if section := Section(got); !strings.Contains(section, "Round once.") || !strings.HasSuffix(section, "a1\nmy own") {
			t.Errorf("section = %q", section)
		}
	}
}

func TestApplyAddsTheSection(t *testing.T) {
	if got, _ := Apply("# Rules", oneLesson, true); !strings.HasPrefix(got, "# Rules\n\n## LESSONS LEARNED\n") {
		t.Errorf("got %q", got)
	}
	if got, _ := Apply("rules", nil, false); got != "rules" {
		t.Errorf("with no lessons, got %q", got)
	}
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	for lesson, want := range map[string]string{
		"use Vec<T>, not `Box<T>`": "use Vec\\<T>, not `Box<T>`",
		`a\<b <!--`:                `a\\\<b \<!--`,
		"a ` <script>":             "a \\` \\<script>",
	} {
		if got, _ := Apply("", []Lesson{{Lesson: lesson}}, true); !strings.Contains(got, "Lesson: "+want+"\n") {
			t.Errorf("%s: got %s", lesson, got)
		}
	}
}

func TestApplyRefusesALoneMarker(t *testing.T) {
	if _, err := Apply("LESSONS LEARNED\n"+fence().Begin+"\nmy own\n", oneLesson, false); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("err = %v", err)
	}
}

func FuzzApply(f *testing.F) {
	f.Add("", "short")
	f.Add("\r", "CR alone")
	f.Add("7) LESSONS LEARNED\r\n", strings.Repeat("长", 5000))
	f.Add("## Lessons learned\nmine", "x\n"+fence().End+"\n"+bar)
	f.Fuzz(func(t *testing.T, rules, value string) {
		found := make([]Lesson, 100)
		for i := range found {
			found[i] = Lesson{Title: value, Lesson: value, Files: []string{value, value}, Entries: []string{"a1"}}
		}
		once, err := Apply(rules, found, false)
		if err != nil || strings.Contains(rules, "errlog-lessons") {
			t.Skip()
		}
		if twice, err := Apply(once, found, false); err != nil || twice != once {
			t.Fatalf("a second run changed %q to %q (%v)", once, twice, err)
		}
		marked := once[strings.Index(once, fence().Begin) : strings.LastIndex(once, fence().End)+len(fence().End)]
		if n := utf8.RuneCountInString(marked); n > MaxBlock || !strings.Contains(strings.ReplaceAll(marked, "\r", "\n"), "\n1. ") {
			t.Fatalf("%d characters: %q", n, marked)
		}
	})
}
