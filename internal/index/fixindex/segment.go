package fixindex

// This file is the layout of the cache's two files.

import (
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/cache"
)

// A segment's rows are its state, its part of the graph, and then two for each link: its head and the rest.
const (
	stateRow = iota
	graphRow
	firstLinkRow
)

// state is what an index knows of its own extent.
type state struct {
	// tips are commits whose ancestors have all been scanned, the latest first.
	tips []string
	// head is the commit that was last checked out.
	head string
	// unread is the number of past fixes that are left for later.
	unread int
	// notFetched is true if past fixes were left out, because a partial clone lacks their contents.
	notFetched bool
}

func (s *state) layout(c *cache.Codec) {
	c.Strings(&s.tips)
	c.String(&s.head)
	c.Int(&s.unread)
	c.Bool(&s.notFetched)
}

// head is what says which entries a link names, and in which files. The hook before an edit reads no more.
func (l *link) head(c *cache.Codec) {
	c.Int(&l.position)
	c.String(&l.Commit)
	c.Strings(&l.Markers)
	c.Strings(&l.Files)
	for i := range cache.Len(c, &l.Entries) {
		refLayout(c, &l.Entries[i])
	}
	for i := range cache.Len(c, &l.Renames) {
		c.String(&l.Renames[i].Date)
		c.String(&l.Renames[i].Area)
		refLayout(c, &l.Renames[i].To)
	}
}

func refLayout(c *cache.Codec, ref *gate.EntryRef) {
	c.String(&ref.Date)
	c.String(&ref.Area)
	cache.Hash(c, &ref.Error)
	cache.Hash(c, &ref.Cause)
	cache.Hashes(c, &ref.Twins)
	c.Int(&ref.Seen)
	c.Bool(&ref.Fixed)
	c.Bool(&ref.Unmarked)
}

func (l *link) rest(c *cache.Codec) {
	for _, s := range [...]*string{&l.Subject, &l.Body, &l.Date, &l.Issue, &l.Reverts} {
		c.String(s)
	}
	for _, flag := range [...]*bool{&l.complete, &l.Past, &l.Revert, &l.Squash} {
		c.Bool(flag)
	}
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
	for i := range cache.Len(c, &l.Tests) {
		test := &l.Tests[i]
		c.String(&test.Path)
		c.String(&test.Name)
		cache.Hashes(c, &test.Lines)
		c.Bool(&test.New)
		c.Int(&test.Skips)
	}
}

// segment is one of the cache's files, and the links that have been read from it.
type segment struct {
	*cache.File
	read map[int]*link
	// headsOnly is set while nothing else of the links is needed.
	headsOnly bool
}

func newSegment(identity string, s state, nodes []byte, links []*link) segment {
	var first cache.Codec
	s.layout(&first)
	rows := [][]byte{stateRow: first.Row, graphRow: nodes}
	var pointers []cache.Pointer
	for _, l := range links {
		for _, k := range l.keys() {
			pointers = append(pointers, cache.Pointer{Key: k, Row: len(rows)})
		}
		var head, rest cache.Codec
		l.head(&head)
		l.rest(&rest)
		rows = append(rows, head.Row, rest.Row)
	}
	return segment{File: cache.New(identity, rows, pointers), read: map[int]*link{}}
}

// openSegment empties a file whose state cannot be read.
func openSegment(f *cache.File) (segment, state) {
	var s state
	row, _ := f.Row(stateRow) // a missing row is too short
	c := cache.Reader(row)
	s.layout(&c)
	if c.Err() != nil {
		f.Close()
		s = state{}
	}
	return segment{File: f, read: map[int]*link{}}, s
}

func (s segment) nodes() ([]byte, error) {
	if s.Len() == 0 {
		return nil, nil
	}
	return s.Row(graphRow)
}

// appendFound adds the links that have any of the keys, some of them more than once.
func (s segment) appendFound(links []*link, keys []uint64) (_ []*link, err error) {
	var rows []int
	for _, k := range keys {
		rows, err = s.Find(rows, k)
		if err != nil {
			return nil, err
		}
	}
	return s.appendRows(links, rows)
}

func (s segment) appendAll(links []*link) ([]*link, error) {
	var rows []int
	for i := firstLinkRow; i < s.Len(); i += 2 {
		rows = append(rows, i)
	}
	return s.appendRows(links, rows)
}

func (s segment) appendRows(links []*link, rows []int) ([]*link, error) {
	for _, i := range rows {
		if s.read[i] == nil {
			l := new(link)
			err := s.decode(i, l.head)
			if err == nil && !s.headsOnly {
				err = s.decode(i+1, l.rest)
			}
			if err != nil {
				return nil, err
			}
			s.read[i] = l
		}
		links = append(links, s.read[i])
	}
	return links, nil
}

func (s segment) decode(i int, layout func(*cache.Codec)) error {
	row, _ := s.Row(i) // a damaged row is too short
	c := cache.Reader(row)
	layout(&c)
	return c.Err()
}

// heads is the segment for a look-up that needs only the heads of links.
func (s segment) heads() segment {
	return segment{File: s.File, read: map[int]*link{}, headsOnly: true}
}
