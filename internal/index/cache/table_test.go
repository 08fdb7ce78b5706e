package cache

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const path = project.CacheDir + "/test"

func newProject(t testing.TB) *project.Project {
	return &project.Project{Files: safefile.Dir(t.TempDir())}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// refresh builds the missing rows, checks all of them, and returns the keys that it built.
func refresh(t *testing.T, p *project.Project, version string, keys ...uint64) (built []uint64, err error) {
	t.Helper()
	table := Open(p, "test", version, keys)
	defer table.Close()
	for _, i := range table.Missing() {
		table.Rows[i], built = fmt.Append(nil, "row ", keys[i]), append(built, keys[i])
	}
	err = table.Save()
	for i, row := range table.Rows {
		if want := fmt.Sprint("row ", keys[i]); string(row) != want {
			t.Errorf("got %q, want %q", row, want)
		}
	}
	return built, err
}

func wantBuilt(t *testing.T, p *project.Project, version string, keys []uint64, want ...uint64) {
	t.Helper()
	if built, err := refresh(t, p, version, keys...); err != nil || !slices.Equal(built, want) {
		t.Fatalf("built %v, %v; want %v", built, err, want)
	}
}

func TestOnlyNewKeysAreBuilt(t *testing.T) {
	p := newProject(t)
	wantBuilt(t, p, "1", []uint64{1, 2, 3}, 1, 2, 3)
	before := StampOf(p.Files, path)
	wantBuilt(t, p, "1", []uint64{1, 2, 3})
	if StampOf(p.Files, path).Key != before.Key {
		t.Error("an unchanged table was written")
	}
	wantBuilt(t, p, "1", []uint64{3, 4, 1, 1}, 4)
	wantBuilt(t, p, "1", []uint64{2, 4}, 2)
	wantBuilt(t, p, "2", []uint64{2, 4}, 2, 4)
}

func TestNilRowsStayMissing(t *testing.T) {
	p := newProject(t)
	table := Open(p, "test", "", []uint64{1, 2})
	table.Rows[1] = []byte("row 2")
	check(t, table.Save())
	wantBuilt(t, p, "", []uint64{1, 2}, 1)
}

func TestAnyDamageIsMended(t *testing.T) {
	p, keys := newProject(t), []uint64{1, 2}
	wantBuilt(t, p, "", keys, keys...)
	intact, err := os.ReadFile(p.Files.Path(path))
	check(t, err)
	for i := range intact {
		flipped := slices.Clone(intact)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, intact[:i]} {
			check(t, os.WriteFile(p.Files.Path(path), damaged, 0o666))
			if built, err := refresh(t, p, "", keys...); err != nil || len(built) == 0 {
				t.Fatalf("after damage at byte %d: built %v, %v", i, built, err)
			}
			wantBuilt(t, p, "", keys)
		}
	}
}

func TestAnotherClonesFileIsNotTrusted(t *testing.T) {
	theirs, ours := newProject(t), newProject(t)
	table := Open(theirs, "test", "", []uint64{1})
	table.Rows[0] = []byte("forged")
	check(t, table.Save())
	check(t, os.CopyFS(string(ours.Files), os.DirFS(string(theirs.Files))))
	wantBuilt(t, ours, "", []uint64{1}, 1)
}

func TestRowsOutliveAFailedSave(t *testing.T) {
	for _, obstacle := range []string{project.CacheDir, path + "/x"} {
		p := newProject(t)
		check(t, p.Files.Cache(obstacle, nil))
		if built, err := refresh(t, p, "", 1, 2); err == nil || len(built) != 2 {
			t.Errorf("with %s in the way: built %v, %v", obstacle, built, err)
		}
	}
}

func TestAStampIsReliableOnceTheClockHasMovedOn(t *testing.T) {
	now := time.Unix(1000, 5e8)
	for age, want := range map[time.Duration]bool{
		0: false, 10 * time.Millisecond: false, -time.Hour: false, time.Second: true,
		1500 * time.Millisecond: false, 4500 * time.Millisecond: true, // whole seconds
	} {
		if got := oldEnough(now.Add(-age), now); got != want {
			t.Errorf("reliable after %v = %v", age, got)
		}
	}
	if StampOf(newProject(t).Files, "missing").Reliable {
		t.Error("a missing file is reliable")
	}
}
