package cache

import (
	"encoding/binary"
	"math"
	"os"

	"github.com/cespare/xxhash/v2"
	"github.com/edsrzf/mmap-go"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// A file holds, little-endian:
//
//	seal   uint64   a hash of the table's identity, the count and the heads
//	count  uint32
//	heads  [count]  a row's key and hash as uint64s, and its length as a uint32
//	rows
//
// Each row has its own hash, so one that is not wanted is never read.
const (
	countAt = 8
	headsAt = 12

	hashAt   = 8
	lengthAt = 16
	headSize = 20

	maxSize = math.MaxInt32
	noRow   = 0 // the key stored in place of a row that was not built
)

var le = binary.LittleEndian

// file is the contents of a cache file whose seal holds. The zero value has no rows.
type file struct {
	heads, rows []byte
}

func seal(identity string, data []byte) uint64 {
	d := xxhash.New()
	_, _ = d.WriteString(identity)
	_, _ = d.Write(data)
	return d.Sum64()
}

func encode(identity string, keys []uint64, rows [][]byte, size int) []byte {
	data := le.AppendUint32(make([]byte, countAt, size), uint32(len(keys)))
	for i, row := range rows {
		data = le.AppendUint64(data, storedKey(keys[i], row))
		data = le.AppendUint32(le.AppendUint64(data, xxhash.Sum64(row)), uint32(len(row)))
	}
	le.PutUint64(data, seal(identity, data[countAt:]))
	for _, row := range rows {
		data = append(data, row...)
	}
	return data
}

func storedKey(key uint64, row []byte) uint64 {
	if row == nil {
		return noRow
	}
	return key
}

func decode(identity string, data []byte) file {
	if len(data) < headsAt {
		return file{}
	}
	end := headsAt + headSize*uint64(le.Uint32(data[countAt:]))
	if end > uint64(len(data)) || le.Uint64(data) != seal(identity, data[countAt:end]) {
		return file{}
	}
	return file{data[headsAt:end], data[end:]}
}

func (f file) len() int { return len(f.heads) / headSize }

func (f file) key(i int) uint64 { return le.Uint64(f.heads[i*headSize:]) }

func (f file) holds(i int, row []byte) bool {
	return xxhash.Sum64(row) == le.Uint64(f.heads[i*headSize+hashAt:])
}

// split returns the rows, unchecked. Those past the end of a file that was cut short are nil.
func (f file) split() [][]byte {
	rows, rest := make([][]byte, f.len()), f.rows
	for i := range rows {
		size := le.Uint32(f.heads[i*headSize+lengthAt:])
		if uint64(size) > uint64(len(rest)) {
			break
		}
		if f.key(i) != noRow {
			rows[i] = rest[:size:size]
		}
		rest = rest[size:]
	}
	return rows
}

// mapFile returns nil for a file that cannot be mapped, whatever the cause.
func mapFile(files safefile.Dir, name string) mmap.MMap {
	path, err := files.Resolve(name)
	if err != nil {
		return nil
	}
	// Stat first: opening a named pipe would wait for ever.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	mapped, _ := mmap.Map(f, mmap.RDONLY, 0)
	return mapped
}
