package record

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/internal/index/cache"
)

// A source's row in the cache is a run of items, each after its length as a
// uint32. An item is a tag and then a warning's text, or a record:
//
//	key      uint64  a hash of the title, the files and the content
//	headEnd  uint32  where the head ends
//	head, content and labels, as their methods lay them out
const (
	keyAt     = 1
	headEndAt = keyAt + 8
	headAt    = headEndAt + 4
)

// tags gives each kind its number. The empty kind marks a warning.
var tags = [...]Kind{"", Error, Work, Decision, Fix}

var le = binary.LittleEndian

func appendWarning(row []byte, warning string) []byte {
	row = le.AppendUint32(row, uint32(1+len(warning)))
	return append(append(row, 0), warning...)
}

func appendRecord(row []byte, r *Record) []byte {
	start := len(row) + 4
	c := cache.Codec{Row: append(row, make([]byte, 4+headAt)...)}
	keyed := r.head(&c)
	headEnd := len(c.Row) - start
	r.content(&c)
	key := xxhash.Sum64(c.Row[keyed:])
	r.labels(&c)

	item := c.Row[start:]
	le.PutUint32(c.Row[start-4:], uint32(len(item)))
	item[0] = byte(slices.Index(tags[:], r.Kind))
	le.PutUint64(item[keyAt:], key+uint64(item[0]))
	le.PutUint32(item[headEndAt:], uint32(headEnd))
	return c.Row
}

// splitRow appends a row's records, still encoded, and its warnings.
func (s *Set) splitRow(row []byte) {
	for len(row) > 4 {
		size := min(uint64(le.Uint32(row)), uint64(len(row)-4))
		item := row[4:][:size]
		row = row[4+size:]
		switch {
		case size > 0 && item[0] == 0:
			s.Warnings = append(s.Warnings, string(item[1:]))
		case size > headAt && int(item[0]) < len(tags) && uint64(le.Uint32(item[headEndAt:]))-headAt <= size-headAt:
			s.items = append(s.items, item)
		}
	}
}

func decode(item []byte) Record {
	r := Record{Kind: tags[item[0]]}
	c := cache.Reader(item[headAt:])
	r.head(&c)
	r.content(&c)
	r.labels(&c)
	return r
}

// decodeHead reads the head alone, and reuses the record's lists.
func (r *Record) decodeHead(item []byte) {
	c := cache.Reader(item[headAt:le.Uint32(item[headEndAt:])])
	r.head(&c)
}
