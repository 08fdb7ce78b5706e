package cache

import (
	"fmt"
	"runtime/debug"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// largeTable is the size from which Save hands memory back to the system.
// Without that, the first search of 100,000 entries takes more than its 300 MB.
const largeTable = 16 << 20

// Table is a File with one row for each key that a caller wants. A key is a hash
// of what its row is derived from, so a row cannot go stale.
type Table struct {
	// Rows has a row for each key: nil where there is none yet. The caller
	// fills those in, then calls Save. Rows are read in place, so their bytes
	// must not be changed, and are valid until Save or Close.
	Rows [][]byte

	name     string
	folder   func() (safefile.Dir, error)
	identity func() string
	keys     []uint64
	file     *File
	found    int // how many of Rows came from the file; -1 once one was dropped
}

// Open looks keys up in a file of the work tree's cache folder. Rows that were saved
// under another version, or in another clone, are not found, and nor is the key 0.
func Open(p *project.Project, name, version string, keys []uint64) *Table {
	t := &Table{name: name, folder: p.Cache, keys: keys}
	// A commit can put files in the cache folder, but cannot know when its ignore file was made here, nor its inode.
	t.identity = func() string {
		return fmt.Sprintf("%x %q %q", StampOf(p.Files, project.CacheDir+"/.gitignore").Key, name, version)
	}
	t.use(Load(p.Files, project.CacheDir+"/"+name, t.identity()))
	return t
}

// OpenIn is Open for errlog's folder inside .git, which no commit can write to.
func OpenIn(state safefile.Dir, name string, keys []uint64) *Table {
	t := &Table{name: name, folder: func() (safefile.Dir, error) { return state, nil }, identity: Build, keys: keys}
	t.use(Load(state, name, t.identity()))
	return t
}

// use takes Rows from a file.
func (t *Table) use(f *File) {
	t.file, t.Rows = f, make([][]byte, len(t.keys))
	parallel.Runs(len(t.keys), 2048, func(from, to int) {
		var rows []int
		for i := from; i < to; i++ {
			// What is damaged counts as missing.
			rows, _ = f.Find(rows[:0], t.keys[i])
			if len(rows) > 0 {
				t.Rows[i], _ = f.Row(rows[0])
			}
		}
	})
	t.found = len(t.keys) - len(t.Missing())
}

// Missing returns the positions of the nil rows.
func (t *Table) Missing() []int {
	var missing []int
	for i, row := range t.Rows {
		if row == nil {
			missing = append(missing, i)
		}
	}
	return missing
}

// Drop forgets a row that was found, so that it can be built again.
func (t *Table) Drop(i int) { t.Rows[i], t.found = nil, -1 }

// Save replaces the file with the rows that are not nil, unless it holds just
// those. Whatever the error, Rows has the same contents afterwards, but for the key 0.
func (t *Table) Save() error {
	if len(t.keys)-len(t.Missing()) == t.found && t.file.Len() <= t.found {
		return nil
	}
	dir, err := t.folder()
	if err != nil {
		return err
	}
	var rows [][]byte
	var pointers []Pointer
	stored := make(map[uint64]bool, len(t.keys))
	size := 0
	for i, row := range t.Rows {
		if key := t.keys[i]; row != nil && key != 0 && !stored[key] {
			stored[key] = true
			pointers = append(pointers, Pointer{key, len(rows)})
			rows = append(rows, row)
			size += len(row)
		}
	}
	if size > largeTable {
		debug.FreeOSMemory() // what is left over from building the rows would double the peak
		defer debug.FreeOSMemory()
	}
	f := New(t.identity(), rows, pointers)
	t.Close()
	err = f.Save(dir, t.name)
	if err == nil && size > largeTable {
		// The collector lets garbage grow in step with the heap, so the rows are better off outside it.
		saved := Load(dir, t.name, t.identity())
		if saved.Sum == f.Sum {
			f, saved = saved, f
		}
		saved.Close()
	}
	t.use(f)
	return err
}

// Close releases the file.
func (t *Table) Close() {
	t.file.Close()
	t.Rows = nil
}
