package buglog

import (
	"strings"
	"testing"
)

const twoBugs = `# Bugs

## 2027-01-02 - Total is off

- **Issue**: a cent too much
- **Root Cause**: each line is rounded

## 2027-01-03 - Export hangs

- **Issue**: no output
`

func TestMarkdownAsPeopleTypeIt(t *testing.T) {
	for name, change := range map[string]*strings.Replacer{
		"as it is":            strings.NewReplacer(),
		"CRLF":                strings.NewReplacer("\n", "\r\n"),
		"no blank lines":      strings.NewReplacer("\n\n", "\n"),
		"colon inside":        strings.NewReplacer("**:", ":**"),
		"no emphasis":         strings.NewReplacer("**", ""),
		"underscores":         strings.NewReplacer("**", "__"),
		"stars for bullets":   strings.NewReplacer("- **", "* **"),
		"no bullets":          strings.NewReplacer("- **", "**"),
		"upper case":          strings.NewReplacer("Root Cause", "ROOT CAUSE"),
		"value on next line":  strings.NewReplacer("**: ", "**:\n"),
		"labels as headings":  strings.NewReplacer("- **", "### ", "**: ", "\n"),
		"labels at one level": strings.NewReplacer("- **", "## ", "**: ", "\n"),
		"emoji":               strings.NewReplacer("- **", "### 🔍 ", "**: ", "\n"),
		"colours":             strings.NewReplacer("- **", "\x1b[31m- **", "much", "much\x1b[0m"),
		"closing hashes":      strings.NewReplacer("off\n", "off ##\n"),
		"Chinese":             strings.NewReplacer("Issue**: ", "问题**：", "Root Cause**: ", "原因**："),
	} {
		bugs := Markdown(change.Replace(twoBugs))
		if len(bugs) != 2 {
			t.Errorf("%s: got %v", name, bugs)
			continue
		}
		want := [parts]string{Title: "Total is off", Date: "2027-01-02", Summary: "a cent too much", Cause: "each line is rounded"}
		if bugs[0].Text != want {
			t.Errorf("%s: got %q", name, bugs[0].Text)
		}
	}
}

func TestJSONFindsTheList(t *testing.T) {
	for _, src := range []string{
		`[{"rootCause": "a"}]`, `{"tags": ["x"], "bugs": [{"root_cause": "a"}], "more": []}`, `[{"Cause": ["a"], "fix": null}]`,
	} {
		if bugs, err := JSON(src); err != nil || len(bugs) != 1 || bugs[0].Text != [parts]string{Cause: "a"} {
			t.Errorf("%s: got %v, %v", src, bugs, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(twoBugs)
	f.Add("---\ntitle: 'a\nsymptoms: [\"b\"]\n---\n## Fix\n```\n")
	f.Add(`{"bugs": [{"fix": "a"}]}`)
	f.Fuzz(func(t *testing.T, src string) {
		fromJSON, _ := JSON(src)
		for _, b := range append(Markdown(src), fromJSON...) {
			if b.Line > len(src)+1 {
				t.Errorf("line %d is past the end", b.Line)
			}
		}
	})
}
