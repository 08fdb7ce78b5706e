package fixindex

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/index/cache"
)

// segment is one of the cache's two files. Its first row lists the scanned tips, and each other row is a link.
type segment struct {
	*cache.File
	tips []string
}

func pathKey(path string) undo.Key { return undo.Key(xxhash.Sum64String(path)) }

func layout(l *Link, c *cache.Codec) {
	c.String(&l.Commit)
	c.String(&l.Subject)
	c.String(&l.Reverts)
	c.Strings(&l.Markers)
	c.Strings(&l.Files)
	c.Bool(&l.Squash)
	for i := range cache.Len(c, &l.Fix) {
		h := &l.Fix[i]
		c.String(&h.Path)
		cache.Hash(c, &h.Before)
		cache.Hash(c, &h.After)
		cache.Hashes(c, &h.Removed)
		cache.Hashes(c, &h.Added)
		cache.Hashes(c, &h.Dropped)
		cache.Hashes(c, &h.Brought)
	}
}

func newSegment(identity string, tips []string, links []*Link) segment {
	var first cache.Codec
	first.Strings(&tips)
	rows := [][]byte{first.Row}
	var pointers []cache.Pointer
	for _, l := range links {
		for _, k := range keysOf(l) {
			pointers = append(pointers, cache.Pointer{Key: uint64(k), Row: len(rows)})
		}
		var c cache.Codec
		layout(l, &c)
		rows = append(rows, c.Row)
	}
	return segment{cache.New(identity, rows, pointers), tips}
}

// readSegment empties a file whose tips cannot be read.
func readSegment(f *cache.File) segment {
	s := segment{File: f}
	row, _ := f.Row(0) // a missing row is too short
	c := cache.Reader(row)
	c.Strings(&s.tips)
	if c.Err() != nil {
		f.Close()
	}
	return s
}

// find returns the links that have any of the keys.
func (s segment) find(keys []undo.Key) (_ []*Link, err error) {
	var rows []int
	for _, k := range keys {
		rows, err = s.Find(rows, uint64(k))
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(rows)
	return s.links(slices.Compact(rows))
}

func (s segment) all() ([]*Link, error) {
	var rows []int
	for i := 1; i < s.Len(); i++ {
		rows = append(rows, i)
	}
	return s.links(rows)
}

func (s segment) links(rows []int) ([]*Link, error) {
	links := make([]*Link, len(rows))
	for n, i := range rows {
		row, _ := s.Row(i) // a damaged row is too short
		c := cache.Reader(row)
		links[n] = new(Link)
		layout(links[n], &c)
		if err := c.Err(); err != nil {
			return nil, err
		}
	}
	return links, nil
}
