package record

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/project"
)

func init() { testenv.SeedRapid() }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newProject(t testing.TB) *project.Project {
	dir := t.TempDir()
	check(t, os.Mkdir(dir+"/.git", 0o777))
	p, err := project.Open(dir, "")
	check(t, err)
	return p
}

// waitForStamp waits until a file is old enough to be cached.
func waitForStamp(p *project.Project, name string) {
	for !cache.StampOf(p.Files, name).Reliable {
		time.Sleep(10 * time.Millisecond)
	}
}

func load(p *project.Project) (records []Record, warnings []string) {
	set := Open(p)
	defer set.Close()
	for _, r := range set.All() {
		records = append(records, r)
	}
	return records, set.Warnings
}

func wantTitles(t *testing.T, p *project.Project, want ...string) {
	t.Helper()
	records, warnings := load(p)
	var got []string
	for _, r := range records {
		got = append(got, r.Title)
	}
	if !slices.Equal(got, want) || warnings != nil {
		t.Fatalf("got %q with warnings %q, want %q", got, warnings, want)
	}
}

func errorNamed(area string) []byte {
	return fmt.Appendf(nil, "[2027-01-02] AREA: %s\n  ERROR: e\n  CAUSE: c\n  STATUS: OPEN.\n", area)
}

func TestEveryKindLoadsAlikeFromFilesAndCache(t *testing.T) {
	p := newProject(t)
	for _, f := range [][2]string{
		{"errors.txt", "[2027-01-02] AREA: a\n  ERROR: e\n  CAUSE: c\n  FIX: f\n  FILES: x.go, y/\n  TRIED: t\n  SEEN: 2027-01-03\n  LESSON: l\n  STATUS: FIXED.\n"},
		{"errors.d/b.txt", "\n[2027-01-02] AREA: b\n  ERROR: e\n  FIX: (pending)\n  STATUS: OPEN.\n"},
		{"errors.d/.hidden.txt", string(errorNamed("hidden"))},
		{".ailog", "torn\n" + `{"id":"n1","ts":"2026-05-18T14:22:00+00:00","agent":"claude","tags":["auth"],"msg":"one\ntwo"}` + "\n"},
		{".ai/why/main.md", "# Why: main\n\n## Decisions\n\n### d\nStatus: agent-initiated\nTouches: `z.go`\n\nbody\n\nConsidered/rejected: r\nRisk: k\n"},
	} {
		check(t, p.Files.Cache(f[0], []byte(f[1])))
	}
	waitForStamp(p, ".ai/why/main.md")
	want := []Record{
		{Kind: Error, Title: "a", Path: "errors.txt", Line: 1, Date: "2027-01-02", Status: "FIXED", Body: "e", Cause: "c", Fix: "f",
			Files: []string{"x.go", "y/"}, Tried: []string{"t"}, Seen: []string{"2027-01-03"}, Lesson: "l"},
		{Kind: Error, Title: "b", Path: "errors.d/b.txt", Line: 2, Date: "2027-01-02", Status: "OPEN", Body: "e"},
		{Kind: Work, Title: "one", Path: ".ailog", Line: 2, Date: "2026-05-18T14:22:00+00:00", Body: "one\ntwo", Agent: "claude", Tags: []string{"auth"}},
		{Kind: Decision, Title: "d", Path: ".ai/why/main.md", Line: 5, Status: "agent-initiated", Body: "body",
			Files: []string{"z.go"}, Rejected: "r", Risk: "k", Unreviewed: true},
	}
	var cached []uint64
	for range 2 {
		got, warnings := load(p)
		for i := range got {
			if got[i].ID == "" {
				t.Errorf("%s has no id", got[i].Title)
			}
			got[i].ID = ""
		}
		if !reflect.DeepEqual(got, want) || len(warnings) != 1 || !strings.HasPrefix(warnings[0], ".ailog:1:") {
			t.Fatalf("got %+v\nwith warnings %q", got, warnings)
		}
		cached = append(cached, cache.StampOf(p.Files, project.CacheDir+"/records").Key)
	}
	if cached[0] == 0 || cached[0] != cached[1] {
		t.Errorf("the cache was not written just once: %v", cached)
	}
}

func TestAChangeOfTheSameSizeIsSeen(t *testing.T) {
	for _, name := range []string{"errors.txt", "errors.d/a.txt"} {
		p := newProject(t)
		check(t, p.Files.Cache(name, errorNamed("old")))
		waitForStamp(p, name)
		wantTitles(t, p, "old")
		// Many of these writes share a tick of the clock.
		for i := range 200 {
			area := fmt.Sprintf("%03d", i)
			check(t, os.WriteFile(p.Files.Path(name), errorNamed(area), 0o666))
			wantTitles(t, p, area)
		}
		check(t, os.Remove(p.Files.Path(name)))
		wantTitles(t, p)
	}
}

func TestAPackIsLinkedAgainWhenAnotherChanges(t *testing.T) {
	p := newProject(t)
	superseded := func(name, decision string) bool {
		check(t, p.Files.Cache(name, []byte("# Why: x\n\n## Decisions\n\n"+decision)))
		waitForStamp(p, name)
		records, _ := load(p)
		return records[0].Superseded
	}
	if superseded(".ai/why/a.md", "### Use X\nStatus: directed\n\nbody\n") ||
		!superseded(".ai/why/b.md", "### Drop X\nStatus: directed\nSupersedes: Use X\n\nbody\n") {
		t.Error("only the second pack should supersede the first one's decision")
	}
}

func TestAnUnreadableFileIsAWarning(t *testing.T) {
	p := newProject(t)
	check(t, p.Files.Cache("errors.txt", errorNamed("a")))
	check(t, p.Files.Cache(".ailog/folder", nil))
	check(t, p.Files.Cache("errors.d", nil))
	if records, warnings := load(p); len(records) != 1 || len(warnings) != 2 {
		t.Errorf("got %v with warnings %q", records, warnings)
	}
}

func TestAProjectWithoutRecordsGetsNoCache(t *testing.T) {
	p := newProject(t)
	wantTitles(t, p)
	if _, err := os.Stat(p.Files.Path(project.CacheDir)); err == nil {
		t.Error("there is a cache folder")
	}
}

func TestANotesHeadlineIsItsFirstSentence(t *testing.T) {
	long := strings.Repeat("word ", 40)
	for msg, want := range map[string]string{
		"Moved a.go. It was in the way.": "Moved a.go", "one\ntwo. three": "one", "short": "short", long: long[:maxTitle-1],
	} {
		r := Record{Kind: Work, Body: msg}
		if headline, rest := r.Text(); headline != want || strings.TrimSpace(headline+rest) != strings.TrimSpace(msg) {
			t.Errorf("%q gives %q and %q", msg, headline, rest)
		}
	}
}

// Every field is drawn, so one that the codec forgets fails this.
func TestRecordsReadBackAndKeysFollowText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rapid.Make[Record]().Draw(t, "record")
		r.Kind = rapid.SampledFrom(tags[1:]).Draw(t, "kind")
		r.Outcome, r.Project = Record{}.Outcome, "" // these are set after loading
		moved, reworded := r, r
		moved.Path, moved.Status, moved.Line = "elsewhere", "FIXED", 7
		reworded.Body += "!"

		var set Set
		set.splitRow(appendRecord(appendRecord(appendRecord(nil, &r), &moved), &reworded))
		if got := set.At(0); fmt.Sprint(got) != fmt.Sprint(r) || !slices.Equal(set.Files(0, nil), r.Files) || set.Kind(0) != r.Kind {
			t.Fatalf("got %+v", got)
		}
		if keys := set.Keys(); keys[0] != keys[1] || keys[0] == keys[2] {
			t.Fatalf("keys %v", keys)
		}
	})
}

func FuzzRow(f *testing.F) {
	f.Add(appendWarning(appendRecord(nil, &Record{Kind: Work, Title: "t", Files: []string{"a"}}), "warning"))
	f.Fuzz(func(t *testing.T, row []byte) {
		var set Set
		set.splitRow(row)
		for i, r := range set.All() {
			if r.Kind == "" || len(set.Files(i, nil)) > len(row) || len(set.Keys()) != set.Len() {
				t.Fatalf("got %+v", r)
			}
		}
	})
}
