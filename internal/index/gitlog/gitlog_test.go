package gitlog

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// Verdicts rest on this cache, so no state of it may change what is read.
func TestEntryFilesReadAlikeWhateverTheCacheHolds(t *testing.T) {
	testenv.Isolate(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	work, state := safefile.Dir(t.TempDir()), safefile.Dir(t.TempDir())
	testenv.Git(t, string(work), "init", "-q")
	want := make([]string, 2*worthCaching)
	commit := func(areas map[int]string) {
		for i, area := range areas {
			want[i] = area
			must(work.Cache(fmt.Sprintf("errors.d/%03d.txt", i), fmt.Appendf(nil, "[2027-01-02] AREA: %s\n  ERROR: e\n", area)))
		}
		testenv.Git(t, string(work), "add", ".")
		testenv.Git(t, string(work), "commit", "-qm", "log")
	}
	check := func(when string) {
		t.Helper()
		objects, err := git.Repo{Dir: string(work)}.Objects(t.Context())
		must(err)
		defer objects.Close()
		log, err := NewReader(objects, gate.DefaultSettings().Log, state).At("HEAD")
		must(err)
		var got []string
		for e := range log.All() {
			got = append(got, e.Area)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s: got %q", when, got)
		}
	}

	all := map[int]string{}
	for i := range want {
		all[i] = fmt.Sprint("area ", i/2) // two files share each blob
	}
	commit(all)
	check("with no cache")
	path := state.Path(entryFilesCache)
	intact, err := os.ReadFile(path)
	must(err)
	check("from the cache")
	commit(map[int]string{3: "reworded"})
	check("after an edit")
	for at := 0; at < len(intact); at += len(intact) / 15 {
		flipped := slices.Clone(intact)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, intact[:at]} {
			must(os.WriteFile(path, damaged, 0o666))
			check(fmt.Sprint("with damage at byte ", at))
		}
	}
}

func TestAHookReadsEachVersionOfALargeLog(t *testing.T) {
	testenv.Isolate(t)
	work, state := safefile.Dir(t.TempDir()), safefile.Dir(t.TempDir())
	testenv.Git(t, string(work), "init", "-q")
	for _, entries := range []int{5000, 5001} {
		if err := work.Cache("errors.txt", bytes.Repeat([]byte("[2027-01-02] AREA: a\n  ERROR: e\n\n"), entries)); err != nil {
			t.Fatal(err)
		}
		testenv.Git(t, string(work), "add", ".")
		testenv.Git(t, string(work), "commit", "-qm", "log")
		for range 2 {
			objects, err := git.Repo{Dir: string(work)}.Objects(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			r := NewReader(objects, gate.DefaultSettings().Log, state)
			r.Like = func() *entry.File { return nil }
			log, err := r.At("HEAD")
			objects.Close()
			if _, missing := os.Stat(state.Path("log")); err != nil || missing != nil || log.Len() != entries {
				t.Fatalf("got %d entries of %d, %v, %v", log.Len(), entries, err, missing)
			}
		}
	}
}
