package journal

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/project"
)

func open(t *testing.T) *project.Project {
	testenv.Isolate(t)
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, ".git"), 0o777); err != nil {
		t.Fatal(err)
	}
	p, err := project.Open(root, "")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOnlyATryAfterARefusalIsKept(t *testing.T) {
	p := open(t)
	isUndo := func(rule string) bool { return rule == "undo" }
	Accepted(p, "a1", isUndo)
	Add(p, Event{Kind: Stopped, Rule: "undo", ID: "b2"})
	Add(p, Event{Kind: Denied})
	Accepted(p, "c3", isUndo)
	Accepted(p, "b2", isUndo)
	Accepted(p, "b2", isUndo)
	var got []string
	for _, e := range Read(p) {
		got = append(got, string(e.Kind)+","+e.Rule+","+e.ID)
	}
	if want := []string{"stopped,undo,b2", "denied,,", "exempted,,b2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestItIsBounded(t *testing.T) {
	p := open(t)
	const longID = "0123456789012345678901234567890123456789012345678901234567890123"
	for range 5000 {
		Add(p, Event{Kind: Stopped, Rule: "marker", ID: longID})
	}
	Add(p, Event{Kind: Denied})
	events := Read(p)
	if n := len(events); n < 1000 || n > 3000 || events[n-1].Kind != Denied {
		t.Errorf("%d events are kept", n)
	}
}

func TestALineCutShortSpoilsNoOther(t *testing.T) {
	if got := parse("\n1 stopped undo ab\n2 denied - - ."); len(got) != 1 || got[0].Kind != Denied {
		t.Errorf("got %v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("\n1 stopped undo ab .")
	f.Fuzz(func(t *testing.T, lines string) {
		for _, e := range parse(lines) {
			if e.Kind == "" {
				t.Fatalf("an event with no kind in %q", lines)
			}
		}
	})
}
