package whypack

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const sample = "# Why: main\n\n<!-- a comment -->\n\n## Intent\nShip orders.\n\n## Decisions\n\n" +
	"### Use SQLite\nStatus: agent-initiated — not asked for\nTouches: `db/*`, `app/[id]/page.tsx`\n\n" +
	"One file.\n\n```\n## Not a section\n### Not a decision\nRisk: not a field\n```\n\n" +
	"Considered/rejected: Postgres,\nfor its upkeep.\nRisk: one writer.\nReviewer attention: the lock.\n\n" +
	"### Log in JSON\nStatus: directed\nTouches: (unspecified)\n\nMachines read it.\n\n" +
	"## Our notes\n\n### A heading of ours\nText.\n"

func values(p *Pack) []Decision {
	var list []Decision
	for _, d := range p.Decisions {
		d.ID, d.Path, d.Line, d.Span = "", "", 0, Span{}
		list = append(list, d)
	}
	return list
}

func TestParse(t *testing.T) {
	want := []Decision{{
		Title: "Use SQLite", Status: AgentInitiated, Note: "not asked for", Touches: []string{"db/*", "app/[id]/page.tsx"},
		Body:       "One file.\n\n```\n## Not a section\n### Not a decision\nRisk: not a field\n```",
		Considered: "Postgres, for its upkeep.", Risk: "one writer.", Attention: "the lock.",
	}, {Title: "Log in JSON", Status: Directed, Touches: []string{}, Body: "Machines read it."}}
	for name, typed := range map[string][]string{
		"clean":        {},
		"CRLF":         {"\n", "\r\n"},
		"BOM":          {"# Why", "\ufeff# Why"},
		"case":         {"Status: agent-initiated", "STATUS: Agent Initiated", "Touches", "touches", "## Decisions", "## decisions"},
		"hyphen":       {" — ", " - "},
		"bare list":    {"`db/*`, `app/[id]/page.tsx`", "db/*,app/[id]/page.tsx"},
		"bold":         {"Status:", "- **Status:**", "Touches:", "- **Touches**:"},
		"order":        {"Status: directed\nTouches: (unspecified)", "\nTouches: (unspecified)\nStatus: directed"},
		"section":      {"### Log in", "## Ours\n\n### Log in"},
		"no-break":     {"### Use", "###\u00a0Use", "## Intent", "##\u00a0Intent", "Reviewer attention", "Reviewer\u00a0attention", ": directed", ":\u00a0directed"},
		"indented":     {"### Log in", "  ### Log in"},
		"spaced title": {"### Use SQLite", "###\tUse SQLite  "},
	} {
		p := Parse("main.md", strings.NewReplacer(typed...).Replace(sample))
		if got := values(p); !reflect.DeepEqual(got, want) || p.Intent != "Ship orders." {
			t.Errorf("%s: intent %q, decisions\n%+v", name, p.Intent, got)
		}
	}
}

func TestOpenFenceHidesNothing(t *testing.T) {
	p := Parse("", "## Decisions\n### One\n```\n### Two\n<<<<<<< ours\n")
	if len(p.Decisions) != 2 || p.OpenFence != 3 || p.Conflict != 5 {
		t.Errorf("got %+v", p)
	}
}

func TestIDs(t *testing.T) {
	before := Parse("a.md", "## Decisions\n### One\n### Two\n### One\n").Decisions
	after := Parse("a.md", "## Decisions\n### Two\nA new body.\n").Decisions
	if before[1].ID != after[0].ID || before[0].ID == before[2].ID {
		t.Errorf("before %v, after %v", before, after)
	}
}

func TestLinkAcrossPacks(t *testing.T) {
	main := Parse("main.md", "### Poll\nStatus: agent-initiated\n")
	side := Parse("side.md", "### Push\nStatus: directed\n\nSupersedes: Poll\n")
	if Link([]*Pack{main, side}); main.Decisions[0].SupersededBy != "Push" || main.Decisions[0].Unreviewed() {
		t.Errorf("got %+v", main.Decisions)
	}
}

func TestAddedUnreviewed(t *testing.T) {
	const one, two = "### One\nStatus: agent-initiated\n", "### Two\nStatus: agent-initiated\n"
	got := AddedUnreviewed("a.md", one, one+two+"### Three\nStatus: agent-initiated\nReviewed: today\n### Four\nStatus: directed\n")
	if len(got) != 1 || got[0].Title != "Two" {
		t.Errorf("got %+v", got)
	}
}

func TestPathFor(t *testing.T) {
	if got := PathFor("-Feature/A__b-"); got != ".ai/why/feature-a-b.md" {
		t.Error(got)
	}
	if a, b := PathFor("修复"), PathFor("功能"); a == b || !IsPath(a) {
		t.Error(a, b)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("## Intent\n### a\n- **Status**: x\n<!-- errlog:wrote a b c d -->\n~~~")
	f.Fuzz(func(t *testing.T, text string) {
		p, end := Parse("a.md", text), 0
		for _, d := range p.Decisions {
			if d.Span.Start < end || !strings.HasPrefix(strings.TrimLeft(p.Source(d), " "), "###") || d.Line != 1+strings.Count(text[:d.Span.Start], "\n") {
				t.Fatalf("%+v is not where it says", d)
			}
			end = d.Span.End
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "### Decision %d\nStatus: directed\nTouches: `a.go`, `b/**`\n\n%s\n\nRisk: some.\n\n", i, strings.Repeat("A reason. ", 40))
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		Parse("a.md", text.String())
	}
}
