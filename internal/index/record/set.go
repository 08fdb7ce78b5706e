package record

import (
	"iter"
	"path"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
)

// Set is all of a project's records: errors, then work notes, then decisions,
// each in the order of their files, and then any past fixes that were added. It may be read by several goroutines.
type Set struct {
	// Warnings name the files and lines that could not be read.
	Warnings []string

	table *cache.Table
	items [][]byte
	// errorsKey changes with any file of the log. It is zero if that cannot be relied on.
	errorsKey uint64
	log       entry.Log // see outline
	past      *cache.Table
}

// Open returns the records as they are on disk now. It parses only the files
// that changed since they were cached, and needs no cache that can be written.
func Open(p *project.Project) *Set {
	sources := listSources(p)
	keys := make([]uint64, len(sources))
	for i, s := range sources {
		if s.stamp.Reliable {
			keys[i] = s.stamp.Key
		}
	}
	table := cache.Open(p, "records", cache.Build(), keys)

	// These rows serve for this run only: the next may find the file changed, or readable.
	missing := table.Missing()
	uncached := make([][]byte, len(missing))
	parallel.Each(len(missing), func() func(int) {
		return func(n int) {
			source := &sources[missing[n]]
			switch row, err := source.read(p, path.Join(source.folder, source.name)); {
			case err != nil:
				uncached[n] = appendWarning(row, err.Error())
			case !source.stamp.Reliable:
				uncached[n] = row
			default:
				table.Rows[missing[n]] = row
			}
		}
	})
	// A project without records gets no cache folder.
	if slices.ContainsFunc(table.Rows, func(row []byte) bool { return len(row) > 0 }) {
		_ = table.Save() // without a cache, the next run only takes longer
	}
	for n, row := range uncached {
		if row != nil {
			table.Rows[missing[n]] = row
		}
	}

	set := &Set{table: table, items: make([][]byte, 0, len(sources))}
	set.errorsKey = errorsKey(sources)
	for _, row := range table.Rows {
		set.splitRow(row)
	}
	return set
}

// Close releases the cache file. Records that were taken from the set stay valid.
func (s *Set) Close() {
	s.items = nil
	s.table.Close()
	if s.past != nil {
		s.past.Close()
	}
}

// Len returns the number of records.
func (s *Set) Len() int { return len(s.items) }

// At returns one record.
func (s *Set) At(i int) Record { return decode(s.items[i]) }

// Kind is a quicker At(i).Kind.
func (s *Set) Kind(i int) Kind { return tags[s.items[i][0]] }

// Files is a quicker At(i).Files. It reuses room.
func (s *Set) Files(i int, room []string) []string {
	r := Record{Files: room}
	r.decodeHead(s.items[i])
	return r.Files
}

// All yields the records of these kinds, or of every kind, with their positions.
func (s *Set) All(kinds ...Kind) iter.Seq2[int, Record] {
	return func(yield func(int, Record) bool) {
		for i := range s.items {
			if (len(kinds) == 0 || slices.Contains(kinds, s.Kind(i))) && !yield(i, s.At(i)) {
				return
			}
		}
	}
}

// Keys returns a hash of each record's kind and text, for a cache of what
// is derived from them. A record's place, date and status are not in its key.
func (s *Set) Keys() []uint64 {
	keys := make([]uint64, len(s.items))
	for i, item := range s.items {
		keys[i] = le.Uint64(item[keyAt:])
	}
	return keys
}
