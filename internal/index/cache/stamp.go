package cache

import (
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// A file system's clock moves in ticks, and a second write within one tick
// leaves the times as they were. These are well over the longest ticks.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 3 * time.Second // where times are whole seconds
)

// Stamp tells one state of a file from another without reading it.
type Stamp struct {
	// Key is a hash of the file's name, size, times and identity.
	Key uint64
	// Reliable is false when the file could change and keep its Key: it was
	// written a moment ago, or it could not be examined.
	Reliable bool
}

// status is what the system says about a file.
type status struct {
	size, identity, modified int64
	changed                  time.Time // the last write, as far as a program cannot set it
}

// StampOf returns the stamp of one file.
func StampOf(files safefile.Dir, name string) Stamp {
	path, err := files.Resolve(name)
	if err != nil {
		return Stamp{}
	}
	return stamps(filepath.Dir(path), name, []string{filepath.Base(path)})[0]
}

// StampsIn returns the stamps of the files in one folder that have these base names.
func StampsIn(files safefile.Dir, folder string, names []string) []Stamp {
	path, err := files.Resolve(folder)
	if err != nil {
		return make([]Stamp, len(names))
	}
	return stamps(path, folder, names)
}

func stamps(path, label string, names []string) []Stamp {
	now := time.Now()
	all := make([]Stamp, len(names))
	parallel.Runs(len(names), 256, func(from, to int) {
		var buf []byte
		examine(path, names[from:to], func(i int, s status) {
			buf = append(append(append(buf[:0], label...), 0), names[from+i]...)
			for _, n := range [...]int64{s.size, s.identity, s.modified, s.changed.UnixNano()} {
				buf = le.AppendUint64(buf, uint64(n))
			}
			all[from+i] = Stamp{xxhash.Sum64(buf), oldEnough(s.changed, now)}
		})
	})
	return all
}

func oldEnough(changed, now time.Time) bool {
	if changed.Nanosecond() == 0 {
		return now.Sub(changed) > coarseTick
	}
	return now.Sub(changed) > fineTick
}
