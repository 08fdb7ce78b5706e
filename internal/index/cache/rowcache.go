// Package cache keeps derived bytes between runs, as rows that are found by
// a hash of what they were derived from. A row cannot go stale: changed input
// has another key. A row that is damaged, or that was not written in this
// clone, counts as missing.
package cache

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// largeTable is the size from which Save takes care to keep memory low.
const largeTable = 16 << 20

// Table is one cache file, lined up with the keys that a caller wants.
type Table struct {
	// Rows has a row for each key: nil where there is none yet. The caller
	// fills those in, then calls Save. Rows are read in place, so their bytes
	// must not be changed, and are valid until Save or Close.
	Rows [][]byte

	project       *project.Project
	name, version string
	keys          []uint64
	mapped        mmap.MMap
	stored        file
	outdated      atomic.Bool // even if it has the right keys
}

// Open looks keys up in the cache file of this name. Rows that were saved
// under another version are not found, and nor is the key 0.
func Open(p *project.Project, name, version string, keys []uint64) *Table {
	t := &Table{project: p, name: name, version: version, keys: keys}
	if t.mapped = mapFile(p.Files, project.CacheDir+"/"+name); t.mapped != nil {
		t.stored = decode(t.identity(), t.mapped)
	}
	stored := t.stored.split()
	find := func(i int) (int, bool) { return i, true }
	if t.Rows = stored; !t.stores(func(i int) uint64 { return keys[i] }) {
		position := make(map[uint64]int, len(stored))
		for at := range stored {
			position[t.stored.key(at)] = at
		}
		t.Rows = make([][]byte, len(keys))
		find = func(i int) (int, bool) { at, ok := position[keys[i]]; return at, ok }
	}
	parallel.Runs(len(keys), 2048, func(from, to int) {
		for i := from; i < to; i++ {
			at, ok := find(i)
			if !ok || keys[i] == noRow {
				continue
			}
			if t.Rows[i] = stored[at]; t.Rows[i] == nil || !t.stored.holds(at, t.Rows[i]) {
				t.Rows[i] = nil
				t.outdated.Store(true)
			}
		}
	})
	return t
}

// Build is a version that changes with each build of errlog, for rows that are cheap to derive again.
var Build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
})

// identity ties a file to this clone. A commit can put files in the cache
// folder, but cannot know when its ignore file was made here, nor its inode.
func (t *Table) identity() string {
	return fmt.Sprintf("%x %q %q", StampOf(t.project.Files, project.CacheDir+"/.gitignore").Key, t.name, t.version)
}

// stores reports whether the file has just these keys, in this order.
func (t *Table) stores(key func(i int) uint64) bool {
	if t.stored.len() != len(t.keys) {
		return false
	}
	for i := range t.keys {
		if t.stored.key(i) != key(i) {
			return false
		}
	}
	return true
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
func (t *Table) Drop(i int) {
	t.Rows[i] = nil
	t.outdated.Store(true)
}

// Save replaces the file with the rows that are not nil, unless it holds just
// those. Whatever the error, Rows has the same contents afterwards.
func (t *Table) Save() error {
	if !t.outdated.Load() && t.stores(func(i int) uint64 { return storedKey(t.keys[i], t.Rows[i]) }) {
		return nil
	}
	size := headsAt + headSize*len(t.keys)
	for _, row := range t.Rows {
		if len(row) > maxSize-size {
			return safefile.TooLarge(t.name, maxSize)
		}
		size += len(row)
	}
	dir, err := t.project.Cache()
	if err != nil {
		return err
	}
	if size > largeTable {
		// What is left over from building the rows would double the peak.
		debug.FreeOSMemory()
		defer debug.FreeOSMemory()
	}
	identity := t.identity()
	data := encode(identity, t.keys, t.Rows, size)
	t.Close() // Windows does not replace a file that is mapped
	if err = dir.Cache(t.name, data); err == nil && size > largeTable {
		// The collector lets garbage grow in step with the heap, so the rows are better off outside it.
		debug.FreeOSMemory()
		if t.mapped = mapFile(dir, t.name); bytes.Equal(t.mapped, data) {
			data = t.mapped
		}
	}
	t.stored = decode(identity, data)
	t.Rows = t.stored.split()
	t.outdated.Store(false)
	return err
}

// Close releases the file.
func (t *Table) Close() {
	if t.mapped != nil {
		_ = t.mapped.Unmap() // fails only for a range that is not mapped
	}
	t.mapped, t.stored, t.Rows = nil, file{}, nil
}
