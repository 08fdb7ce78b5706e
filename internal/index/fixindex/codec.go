package fixindex

// This file is the layout of one link in the cache.

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/errlog-dev/errlog/gate/undo"
)

// appendLink writes a length, a sum, and then the fields.
func appendLink(out []byte, l *Link) []byte {
	start := len(out)
	w := writer(append(out, make([]byte, 8)...))
	w.string(l.Commit)
	w.string(l.Subject)
	w.string(l.Reverts)
	w.strings(l.Markers)
	w.strings(l.Files)
	w.flag(l.Squash)
	w.number(len(l.Fix))
	for _, h := range l.Fix {
		w.string(h.Path)
		w.key(h.Before)
		w.key(h.After)
		w.keys(h.Removed)
		w.keys(h.Added)
	}
	order.PutUint32(w[start:], uint32(len(w)-start-8))
	order.PutUint32(w[start+4:], crc32.ChecksumIEEE(w[start+8:]))
	return w
}

func readLink(data []byte) (l *Link, rest []byte, err error) {
	if len(data) < 8 || uint64(order.Uint32(data)) > uint64(len(data)-8) {
		return nil, nil, errDamaged
	}
	end := 8 + int(order.Uint32(data))
	if crc32.ChecksumIEEE(data[8:end]) != order.Uint32(data[4:]) {
		return nil, nil, errDamaged
	}
	l, err = decodeLink(data[8:end])
	return l, data[end:], err
}

func decodeLink(fields []byte) (*Link, error) {
	r := reader{data: fields}
	l := &Link{Commit: r.string(), Subject: r.string(), Reverts: r.string(), Markers: r.strings(), Files: r.strings(), Squash: r.flag()}
	l.Fix = make(undo.Fix, r.count())
	for i := range l.Fix {
		h := undo.Hunk{Path: r.string(), Before: r.key(), After: r.key(), Removed: r.keys(), Added: r.keys()}
		if l.Fix[i] = h; len(h.Removed)+len(h.Added) == 0 {
			return nil, errDamaged
		}
	}
	if r.short {
		return nil, errDamaged
	}
	return l, nil
}

type writer []byte

func (w *writer) number(n int)   { *w = binary.AppendUvarint(*w, uint64(n)) }
func (w *writer) key(k undo.Key) { *w = order.AppendUint64(*w, uint64(k)) }

func (w *writer) flag(set bool) {
	if set {
		w.number(1)
	} else {
		w.number(0)
	}
}

func (w *writer) string(s string) {
	w.number(len(s))
	*w = append(*w, s...)
}

func (w *writer) strings(list []string) {
	w.number(len(list))
	for _, s := range list {
		w.string(s)
	}
}

func (w *writer) keys(list []undo.Key) {
	w.number(len(list))
	for _, k := range list {
		w.key(k)
	}
}

// reader gives zeros once the data has run short.
type reader struct {
	data  []byte
	short bool
}

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.data, r.short = nil, true
		return make([]byte, n)
	}
	head := r.data[:n]
	r.data = r.data[n:]
	return head
}

// count reads a number of things, each of which takes a byte or more.
func (r *reader) count() int {
	n, size := binary.Uvarint(r.data)
	if size <= 0 || n > uint64(len(r.data)) {
		r.data, r.short = nil, true
		return 0
	}
	r.take(size)
	return int(n)
}

func (r *reader) string() string { return string(r.take(r.count())) }
func (r *reader) flag() bool     { return r.take(1)[0] != 0 }
func (r *reader) key() undo.Key  { return undo.Key(order.Uint64(r.take(8))) }

func (r *reader) strings() []string {
	list := make([]string, r.count())
	for i := range list {
		list[i] = r.string()
	}
	return list
}

func (r *reader) keys() []undo.Key {
	list := make([]undo.Key, r.count())
	for i := range list {
		list[i] = r.key()
	}
	return list
}
