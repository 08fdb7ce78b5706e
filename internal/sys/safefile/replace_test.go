package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestWriteSweepsOnlyAbandonedFiles(t *testing.T) {
	for name, c := range map[string]struct{ pointer, folder string }{
		"clone":            {"", ".git"},
		"worktree":         {"gitdir: elsewhere\n", "elsewhere"},
		"dangling pointer": {"gitdir: gone\n", "sub"},
		"no git":           {"", "sub"},
	} {
		t.Run(name, func(t *testing.T) {
			d := Dir(t.TempDir())
			stale, busy := d.Path(c.folder+"/"+tempPrefix+"A"), d.Path(c.folder+"/"+tempPrefix+"B")
			then := time.Now().Add(-2 * abandoned)
			err := errors.Join(os.Mkdir(d.Path(c.folder), 0o777), os.WriteFile(stale, nil, 0o666), os.WriteFile(busy, nil, 0o666),
				os.Chtimes(stale, then, then))
			if c.pointer != "" {
				err = errors.Join(err, os.WriteFile(d.Path(".git"), []byte(c.pointer), 0o666))
			}
			if err := errors.Join(err, d.Locked(func(tx *Tx) error { return tx.Write("sub/file", []byte("new")) })); err != nil {
				t.Fatal(err)
			}
			if got, err := d.ReadText("sub/file", 10); got != "new" {
				t.Errorf("read %q, %v", got, err)
			}
			if left, _ := filepath.Glob(d.Path("*/" + tempPrefix + "*")); len(left) != 1 || left[0] != busy {
				t.Errorf("left %q, want only %s", left, busy)
			}
		})
	}
}
