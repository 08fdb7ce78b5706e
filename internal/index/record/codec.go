package record

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A source's row in the cache is a run of items, each after its length as a
// uint32. An item is a tag and then a warning's text, or a record:
//
//	key     uint64  a hash of the content
//	content         lists and strings, each after its length as a varint
//	place           the same, then the line and the flags
//
// Files come first, because the hook before an edit reads nothing else of most records.
const (
	format = "2"

	keyAt     = 1
	contentAt = keyAt + 8
)

// tags gives each kind its number. The empty kind marks a warning.
var tags = [...]Kind{"", Error, Work, Decision}

var le = binary.LittleEndian

type fields struct {
	lists   [3]*[]string
	strings [8]*string
}

// content is what a record says. Moving it or changing its status leaves that, and its key, alone.
func (r *Record) content() fields {
	return fields{
		[...]*[]string{&r.Files, &r.Tags, &r.Tried},
		[...]*string{&r.Title, &r.Body, &r.Cause, &r.Fix, &r.Lesson, &r.Rejected, &r.Risk, &r.Attention},
	}
}

func (r *Record) labels() [5]*string {
	return [...]*string{&r.Date, &r.ID, &r.Path, &r.Status, &r.Agent}
}

func (r *Record) flags() [3]*bool { return [...]*bool{&r.Archived, &r.Superseded, &r.Unreviewed} }

func appendWarning(row []byte, warning string) []byte {
	return append(append(le.AppendUint32(row, uint32(1+len(warning))), 0), warning...)
}

func appendRecord(row []byte, r *Record) []byte {
	start := len(row) + 4
	row = append(row, make([]byte, 4+contentAt)...)
	content := r.content()
	for _, list := range content.lists {
		row = appendList(row, *list)
	}
	for _, s := range content.strings {
		row = appendString(row, *s)
	}
	row[start] = byte(slices.Index(tags[:], r.Kind))
	le.PutUint64(row[start+keyAt:], xxhash.Sum64(row[start+contentAt:])+uint64(row[start]))

	for _, s := range r.labels() {
		row = appendString(row, *s)
	}
	row = appendList(row, r.Seen)
	flags := 0
	for i, flag := range r.flags() {
		if *flag {
			flags |= 1 << i
		}
	}
	row = appendNumber(appendNumber(row, r.Line), flags)
	le.PutUint32(row[start-4:], uint32(len(row)-start))
	return row
}

func appendNumber(row []byte, n int) []byte { return binary.AppendUvarint(row, uint64(n)) }

func appendString(row []byte, s string) []byte { return append(appendNumber(row, len(s)), s...) }

func appendList(row []byte, list []string) []byte {
	row = appendNumber(row, len(list))
	for _, s := range list {
		row = appendString(row, s)
	}
	return row
}

// splitRow appends a row's records, still encoded, and its warnings.
func (s *Set) splitRow(row []byte) {
	for len(row) > 4 {
		size := min(uint64(le.Uint32(row)), uint64(len(row)-4))
		item := row[4:][:size]
		switch row = row[4+size:]; {
		case size > 0 && item[0] == 0:
			s.Warnings = append(s.Warnings, string(item[1:]))
		case size > contentAt && int(item[0]) < len(tags):
			s.items = append(s.items, item)
		}
	}
}

// decode copies the item once, and cuts every field from that copy.
func decode(item []byte) Record {
	r := Record{Kind: tags[item[0]]}
	in := readerOf(slices.Clone(item))
	content := r.content()
	for _, list := range content.lists {
		*list = in.appendList(nil)
	}
	for _, s := range content.strings {
		*s = in.string()
	}
	for _, s := range r.labels() {
		*s = in.string()
	}
	r.Seen = in.appendList(nil)
	r.Line = int(in.number())
	flags := in.number()
	for i, flag := range r.flags() {
		*flag = flags&(1<<i) != 0
	}
	return r
}

// reader gives zero values past the end of its data.
type reader struct {
	data []byte
	at   int
}

// readerOf cuts strings from the item itself, with no copy.
func readerOf(item []byte) reader { return reader{data: item[contentAt:]} }

func (in *reader) number() uint64 {
	n, size := binary.Uvarint(in.data[in.at:])
	in.at += max(size, 0)
	return n
}

// length is a number of things that each take a byte or more.
func (in *reader) length() int {
	n := in.number()
	return int(min(n, uint64(len(in.data)-in.at)))
}

func (in *reader) string() string {
	n := in.length()
	in.at += n
	return unsafe.String(unsafe.SliceData(in.data[in.at-n:]), n)
}

func (in *reader) appendList(list []string) []string {
	for range in.length() {
		list = append(list, in.string())
	}
	return list
}
