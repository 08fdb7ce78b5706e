package fixindex

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

func init() { testenv.SeedRapid() }

func encoded(l *link) []byte {
	var c cache.Codec
	l.head(&c)
	l.rest(&c)
	return c.Row
}

func decoded(row []byte) (*link, error) {
	l, c := new(link), cache.Reader(row)
	l.head(&c)
	l.rest(&c)
	return l, c.Err()
}

// Every field is drawn, so one that the layout forgets fails this.
func TestALinkReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := &link{Link: rapid.Make[gate.Link]().Draw(t, "link"), position: 7, complete: true}
		got, err := decoded(encoded(want))
		if err != nil || fmt.Sprint(*got) != fmt.Sprint(*want) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

// Commits are added in runs, as scans add them, and merges have up to four parents.
func TestTheGraphKnowsEachCommitsAncestors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var commits []*git.Commit
		ancestors := map[string]map[string]bool{}
		for i := range rapid.IntRange(1, 25).Draw(t, "commits") {
			c := &git.Commit{ID: fmt.Sprintf("%016x%024d", i+1, 0)}
			ancestors[c.ID] = map[string]bool{c.ID: true}
			for range min(i, rapid.IntRange(0, 4).Draw(t, "parents")) {
				parent := rapid.SampledFrom(commits).Draw(t, "parent").ID
				c.Parents = append(c.Parents, parent)
				for id := range ancestors[parent] {
					ancestors[c.ID][id] = true
				}
			}
			commits = append(commits, c)
		}
		// Git lists by date, and a clock that is wrong can put a parent anywhere.
		var links []*link
		for _, c := range rapid.Permutation(commits).Draw(t, "listed") {
			links = append(links, newLink(c))
		}
		links = parentsFirst(links)
		g := &graph{}
		for run := range slices.Chunk(links, rapid.IntRange(1, 10).Draw(t, "run")) {
			candidates(g, run)
			g = &graph{old: g.whole(false)}
		}
		if again := candidates(g, links); len(again) > 0 {
			t.Fatalf("%d commits were taken twice", len(again))
		}
		for _, c := range commits {
			reached := g.reached(c.ID)
			for _, other := range commits {
				if reached[g.position(other.ID)] != ancestors[c.ID][other.ID] {
					t.Fatalf("wrong about %s below %s", other.ID, c.ID)
				}
			}
		}
	})
}

func FuzzLink(f *testing.F) {
	fix := undo.NewFix([]undo.Edit{{OldPath: "a.go", Path: "a.go", Old: "one\ntwo\n", New: "one\n2\n"}})
	f.Add(encoded(&link{Link: gate.Link{Commit: "c0ffee00", Markers: []string{"a"}, Entries: []gate.EntryRef{{Area: "a"}}, Fix: fix}}))
	f.Fuzz(func(t *testing.T, row []byte) {
		l, err := decoded(row)
		if err != nil {
			return
		}
		if again, err := decoded(encoded(l)); err != nil || !reflect.DeepEqual(again, l) {
			t.Fatalf("%+v came back as %+v, %v", l, again, err)
		}
	})
}
