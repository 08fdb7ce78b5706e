package packedit

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/format/whypack"
)

func init() { testenv.SeedRapid() }

func pack(text string) *whypack.Pack { return whypack.Parse(".ai/why/main.md", text) }

func decision(title string) whypack.Decision {
	return whypack.Decision{Title: title, Status: whypack.Discussed, Touches: []string{"a.go"}, Body: "Because of " + title + "."}
}

func fileDrafts(text string, age Age, drafts ...Draft) string {
	p, _ := File(pack(text), Around{}, []Batch{{Drafts: drafts, Age: age}})
	return p.Text
}

func distilled(text string, titles ...string) string {
	for _, title := range titles {
		text = fileDrafts(text, Fresh, Draft{Decision: decision(title)})
	}
	return text
}

// deleted removes a decision as a person does in an editor.
func deleted(text, title string) string {
	return strings.Replace(text, "\n"+Render(decision(title)), "", 1)
}

// wantTitles checks a pack's titles; a superseded one is in brackets.
func wantTitles(t *testing.T, text string, want ...string) {
	t.Helper()
	var got []string
	for _, d := range pack(text).Decisions {
		if d.SupersededBy != "" {
			d.Title = "[" + d.Title + "]"
		}
		got = append(got, d.Title)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q, in\n%s", got, want, text)
	}
}

func TestAddKeepsEveryByte(t *testing.T) {
	const head, tail = "# Why: main\n\n## Decisions\n\n### Old\nstatus:  directed\n\ncaf\xe9\n```\n## In a fence\n```\n", "\n\n## Ours\nKept"
	for _, eol := range []string{"\n", "\r\n"} {
		with := func(s string) string { return strings.ReplaceAll(s, "\n", eol) }
		p, _, err := Add(pack(with(head+tail)), decision("New"))
		if want := with(head + "\n" + Render(decision("New")) + tail); err != nil || p.Text != want {
			t.Errorf("got %q, %v; want %q", p.Text, err, want)
		}
	}
}

func TestNoValueChangesTheStructure(t *testing.T) {
	value := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
		"\n", "\r", " ", "x", "### t", "## Intent", "```", "~~~", "`", "Status: directed", "- **Reviewed:** me", "Supersedes: a",
		"<<<<<<< a", "<!-- errlog:wrote a b c d -->", "\x1b[2J", "\u0085", "\u00a0", "\t", "\x00",
	})), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		d := whypack.Decision{
			Title: "t" + value.Draw(t, "title"), Status: whypack.AgentInitiated, Note: value.Draw(t, "note"),
			Touches: []string{"p" + value.Draw(t, "touch")}, Body: value.Draw(t, "body"), Risk: value.Draw(t, "risk"),
		}
		p := pack(distilled(fileDrafts("", Fresh, Draft{Decision: d}), "Next"))
		if len(p.Decisions) != 2 || len(p.Marks) != 2 || p.Conflict+p.OpenFence != 0 || strings.Contains(p.Text, "\x1b") {
			t.Fatalf("the pack is\n%s", p.Text)
		}
		if got := p.Decisions[0]; !got.Unreviewed() || got.Supersedes != "" || len(got.Touches) != 1 || !untouched(p, got) {
			t.Fatalf("read back %+v", got)
		}
	})
}

func TestLikeTitlesStaySeparate(t *testing.T) {
	titles := []string{"Cache the user API", "Cache the billing API", "缓存用户接口", "缓存账单接口", "Use X", "Use Y", "Use C++", "Use C#", "Prefer tabs over spaces", "Prefer spaces over tabs"}
	wantTitles(t, distilled("", titles...), titles...)
	wantTitles(t, distilled(deleted(distilled("", titles[0]), titles[0]), titles[1]), titles[1])
	wantTitles(t, distilled("", "Cache the user API", "caching user API."), "Cache the user API")
}

func TestComposedAndDecomposedTitlesAreOne(t *testing.T) {
	wantTitles(t, distilled("", "Spell caf\u00e9 so", "Spell cafe\u0301 so"), "Spell caf\u00e9 so")
}

func TestReversal(t *testing.T) {
	text := distilled("", "Use X", "Do not use X")
	wantTitles(t, text, "[Use X]", "Do not use X")
	if !strings.Contains(text, Render(decision("Use X"))) {
		t.Errorf("the old decision was overwritten:\n%s", text)
	}
	wantTitles(t, distilled(text, "Use X"), "[Use X]", "[Do not use X]", "Use X")
	wantTitles(t, fileDrafts(text, Replayed, Draft{Decision: decision("Use X")}), "[Use X]", "Do not use X")
	wantTitles(t, fileDrafts(distilled("", "Do not use X"), Late, Draft{Decision: decision("Use X")}), "Do not use X", "Use X")

	named := decision("Push updates")
	named.Supersedes = "poll for updates"
	text = fileDrafts(distilled("", "Poll for updates"), Fresh, Draft{Decision: named})
	wantTitles(t, distilled(text, "Poll for updates"), "[Poll for updates]", "Push updates")
}

func TestRefreshKeepsWhatIsLeftOut(t *testing.T) {
	first, second := decision("Poll"), decision("Poll")
	first.Status, first.Risk = whypack.AgentInitiated, "Load."
	second.Body, second.Touches = "A better reason.", []string{"b.go"}
	p := pack(fileDrafts(fileDrafts("", Fresh, Draft{Decision: first}), Fresh, Draft{Decision: second}))
	first.Body, first.Touches = second.Body, []string{"a.go", "b.go"}
	if len(p.Marks) != 1 || p.Source(p.Decisions[0]) != Render(first) || !untouched(p, p.Decisions[0]) {
		t.Error(p.Text)
	}
}

func TestPeopleWin(t *testing.T) {
	const title = "Retry failed uploads twice"
	text := fileDrafts("", Fresh, Draft{Decision: decision(title), Origin: "turn"})
	for name, changed := range map[string]string{
		"deleted":  deleted(text, title),
		"edited":   strings.Replace(text, "Because", "Since", 1),
		"retitled": strings.Replace(text, "### "+title, "### Ours", 1),
		"approved": Approve(pack(text), pack(text).Decisions[0], "today").Text,
		"dropped":  Drop(pack(text), pack(text).Decisions[0]).Text,
	} {
		again := distilled(changed, title, "Retry the failed uploads twice, with backoff")
		if again = fileDrafts(again, Fresh, Draft{Decision: decision("Attempt failed uploads again"), Origin: "turn"}); again != changed {
			t.Errorf("%s, it became\n%s", name, again)
		}
	}
	if gone := deleted(text, title); strings.Contains(strings.ToLower(gone), "upload") {
		t.Errorf("a deleted title lingers:\n%s", gone)
	}
	wantTitles(t, distilled(deleted(text, title), "Never retry failed uploads twice"), "Never retry failed uploads twice")
}

func TestRewrite(t *testing.T) {
	for _, bad := range []string{"", "prose", "### A\nStatus: maybe", "### A\nStatus: directed\n## B", "### A\nStatus: directed\n```"} {
		if _, err := OneDecision(bad); err == nil {
			t.Errorf("took %q", bad)
		}
	}
	source, err := OneDecision("### Ours\nStatus: agent-initiated\n\nOur words.\n\n")
	p := pack(distilled("", "Theirs", "Next"))
	if p = Rewrite(p, p.Decisions[0], source, "today"); err != nil || p.Decisions[0].Reviewed != "today" {
		t.Errorf("%v\n%s", err, p.Text)
	}
	wantTitles(t, distilled(p.Text, "Theirs"), "Ours", "Next")
}
