package packedit

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMerge(t *testing.T) {
	base := distilled("", "One", "Two")
	edit := func(text, old, with string) string { return strings.Replace(text, old, with, 1) }
	newer := decision("One")
	newer.Body = "Refreshed."
	refreshed := fileDrafts(base, Fresh, Draft{Decision: newer})
	grepathy := func(date, title string) string {
		return "# Why: main\n\n<!-- grepathy:v1 generated " + date + " -->\n\n## Intent\nFor " + title + ".\n\n## Decisions\n\n" + Render(decision(title))
	}
	for name, c := range map[string]struct {
		base, ours, theirs string
		titles             []string
		holds              string
	}{
		"both add":              {base, distilled(base, "Three"), distilled(base, "Four"), []string{"One", "Two", "Three", "Four"}, ""},
		"both add the same":     {base, distilled(base, "Three"), distilled(base, "Four", "Three"), []string{"One", "Two", "Three", "Four"}, ""},
		"both make the pack":    {"", distilled("", "One"), distilled("", "Two"), []string{"One", "Two"}, ""},
		"both by grepathy":      {"", grepathy("2026-01-01", "One"), grepathy("2026-01-02", "Two"), []string{"One", "Two"}, "For One.\n\nFor Two."},
		"deletion beats update": {base, refreshed, deleted(base, "One"), []string{"Two"}, ""},
		"edit beats update":     {base, refreshed, edit(base, "Because of One", "Ours"), []string{"One", "Two"}, "Ours."},
		"deleted elsewhere":     {base, distilled(base, "Three"), deleted(distilled(base, "Three"), "Three"), []string{"One", "Two"}, ""},
		"a section is added":    {base, distilled(base, "Three"), edit(base, "## Distilled", "## Notes\nKept.\n\n## Distilled"), []string{"One", "Two", "Three"}, "## Notes\nKept."},
		"CRLF":                  {base, strings.ReplaceAll(distilled(base, "Three"), "\n", "\r\n"), distilled(base, "Four"), []string{"One", "Two", "Three", "Four"}, "### Four\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			merged, clean := Merge(c.base, c.ours, c.theirs)
			if !clean || !strings.Contains(merged, c.holds) || strings.Count(merged, "## Distilled") > 1 {
				t.Errorf("clean is %v:\n%s", clean, merged)
			}
			wantTitles(t, merged, c.titles...)
			if back, clean := Merge(c.base, c.theirs, c.ours); !clean || len(pack(back).Decisions) != len(c.titles) {
				t.Errorf("the other way, clean is %v:\n%s", clean, back)
			}
		})
	}
	for _, theirs := range []string{edit(base, "Because of One", "Theirs"), deleted(base, "One")} {
		if merged, clean := Merge(base, edit(base, "Because of One", "Ours"), theirs); clean || pack(merged).Conflict == 0 || !strings.Contains(merged, "Ours.") {
			t.Errorf("two people's changes did not conflict:\n%s", merged)
		}
	}
}

func TestMergeLosesNothing(t *testing.T) {
	titles := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"B", "C", "D", "E", "F", "G"}), rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		base := distilled("", titles.Draw(t, "base")...)
		var ever, gone []string
		change := func() string {
			text := distilled(base, titles.Draw(t, "added")...)
			drop := titles.Draw(t, "deleted")
			for _, d := range pack(text).Decisions {
				if ever = append(ever, d.Title); slices.Contains(drop, d.Title) {
					text, gone = deleted(text, d.Title), append(gone, d.Title)
				}
			}
			return text
		}
		merged, clean := Merge(base, change(), change())
		for _, title := range ever {
			want := 1
			if slices.Contains(gone, title) {
				want = 0
			}
			if !clean || strings.Count(distilled(merged, title), Render(decision(title))) != want || distilled(merged, title) != merged {
				t.Fatalf("want %d of %s in\n%s", want, title, merged)
			}
		}
	})
}

func FuzzMerge(f *testing.F) {
	base := distilled("", "One")
	f.Add(base, distilled(base, "Two"), "## Decisions\n### Three")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		Merge(base, ours, theirs)
		if merged, clean := Merge(base, ours, ours); !clean || merged != ours {
			t.Fatalf("equal sides gave %q", merged)
		}
		if len(pack(distilled(ours, "A fresh title")).Decisions) < len(pack(ours).Decisions) {
			t.Fatal("filing lost a decision")
		}
	})
}
