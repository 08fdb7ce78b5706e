package fixindex

// This file is the layout of the cache's two files. Each is a header, the
// scanned tips, keys in order, and the links that the keys point to, so that a
// look-up reads a few pages however long the history is.

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/gate/undo"
)

var errDamaged = errors.New("the cache of fix commits is damaged")

const (
	headerSize = 36
	keySize    = 16 // a key, the offset of its link, and their sum
)

var order = binary.LittleEndian

type segment struct {
	sum   uint64
	tips  []string
	keys  []byte
	links []byte
}

func pathKey(path string) undo.Key { return undo.Key(xxhash.Sum64String(path)) }

// encodeSegment notes what the segment is built on: the settings for the old one, and that one's sum for the new.
func encodeSegment(parent uint64, tips []string, links []*Link) []byte {
	type pointer struct {
		key    undo.Key
		offset uint32
	}
	var body []byte
	var pointers []pointer
	for _, l := range links {
		for _, k := range l.keys() {
			pointers = append(pointers, pointer{k, uint32(len(body))})
		}
		body = appendLink(body, l)
	}
	slices.SortFunc(pointers, func(a, b pointer) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.offset, b.offset)) })

	joined := strings.Join(tips, " ")
	out := make([]byte, headerSize, headerSize+len(joined)+keySize*len(pointers)+len(body))
	out = append(out, joined...)
	for i, p := range pointers {
		out = order.AppendUint32(order.AppendUint64(out, uint64(p.key)), p.offset)
		out = order.AppendUint32(out, pointerSum(out[len(out)-12:], i))
	}
	out = append(out, body...)
	order.PutUint64(out, parent)
	order.PutUint64(out[8:], xxhash.Sum64(out[headerSize:])^parent)
	order.PutUint32(out[16:], uint32(len(joined)))
	order.PutUint32(out[20:], uint32(keySize*len(pointers)))
	order.PutUint64(out[24:], uint64(len(body)))
	order.PutUint32(out[32:], headSum(out, len(joined)))
	return out
}

func headSum(data []byte, tips int) uint32 {
	return uint32(xxhash.Sum64(data[:headerSize-4]) ^ xxhash.Sum64(data[headerSize:][:tips]))
}

func pointerSum(pointer []byte, index int) uint32 {
	return uint32(xxhash.Sum64(pointer[:keySize-4])) + uint32(index)
}

// decodeSegment checks only the header and the tips, so as not to read every
// page. Each key and each link has a sum of its own, which is checked when it is used.
func decodeSegment(data []byte, parent uint64) (segment, bool) {
	if len(data) < headerSize || order.Uint64(data) != parent {
		return segment{}, false
	}
	s := segment{sum: order.Uint64(data[8:])}
	tips, keys, links := uint64(order.Uint32(data[16:])), uint64(order.Uint32(data[20:])), order.Uint64(data[24:])
	rest := data[headerSize:]
	if size := uint64(len(rest)); links > size || tips+keys+links != size || headSum(data, int(tips)) != order.Uint32(data[32:]) {
		return segment{}, false
	}
	s.tips, s.keys, s.links = strings.Fields(string(rest[:tips])), rest[tips:][:keys], rest[tips+keys:]
	return s, true
}

// find returns the links that have any of the keys.
func (s segment) find(keys []undo.Key) ([]*Link, error) {
	var offsets []uint32
	n, sound := len(s.keys)/keySize, true
	keyAt := func(i int) undo.Key {
		pointer := s.keys[i*keySize:]
		sound = sound && pointerSum(pointer, i) == order.Uint32(pointer[keySize-4:])
		return undo.Key(order.Uint64(pointer))
	}
	for _, k := range keys {
		for i := sort.Search(n, func(i int) bool { return keyAt(i) >= k }); i < n && keyAt(i) == k; i++ {
			offsets = append(offsets, order.Uint32(s.keys[i*keySize+8:]))
		}
	}
	if !sound {
		return nil, errDamaged
	}
	slices.Sort(offsets)
	var links []*Link
	for _, offset := range slices.Compact(offsets) {
		l, _, err := readLink(s.links[min(uint64(offset), uint64(len(s.links))):])
		if err != nil {
			return nil, err
		}
		links = append(links, l)
	}
	return links, nil
}

func (s segment) all() ([]*Link, error) {
	var links []*Link
	for data := s.links; len(data) > 0; {
		l, rest, err := readLink(data)
		if err != nil {
			return nil, err
		}
		links, data = append(links, l), rest
	}
	return links, nil
}
