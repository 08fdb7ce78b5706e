// Package cache keeps derived data between runs. Every cache is a File of rows,
// most of which are written with a Codec. A row that is damaged, or that another
// build of errlog wrote, is never returned.
package cache

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/edsrzf/mmap-go"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// A file holds, little-endian:
//
//	header    a hash of the file's identity and of the rest of the header,
//	          a hash of the contents, and the numbers of pointers, rows and bytes
//	pointers  each a key, the number of a row and a checksum, sorted by key
//	heads     each a row's offset, length and hash
//	rows
//
// Each part is checked when it is used, so a look-up reads a few pages however large the file is.
const (
	headerSize  = 28
	pointerSize = 16
	headSize    = 16

	maxSize = math.MaxInt32
)

var le = binary.LittleEndian

// ErrDamaged is the error for a part of a file that fails its checksum.
var ErrDamaged = errors.New("a cache file is damaged")

// Build names this build of errlog, and belongs in the identity of every file whose
// layout could change. Builds from source that is not committed have no version of
// their own, so those are told apart by the stamp of the program's file.
var Build = sync.OnceValue(func() string {
	info, ok := debug.ReadBuildInfo()
	if ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		return info.Main.Version
	}
	program, _ := os.Executable()
	return fmt.Sprint(stamps(filepath.Dir(program), "", []string{filepath.Base(program)})[0].Key)
})

// Pointer makes a row findable by a key. A key may point to several rows, and several keys to one.
type Pointer struct {
	Key uint64
	Row int
}

// File is a list of rows, and keys to find them by. The zero value is empty.
type File struct {
	// Sum is a hash of the contents.
	Sum uint64

	data, pointers, heads []byte
	mapped                mmap.MMap
}

// New lays out a file in memory, and sorts the pointers as it does.
// Only a reader who gives the same identity will see its rows.
func New(identity string, rows [][]byte, pointers []Pointer) *File {
	slices.SortFunc(pointers, func(a, b Pointer) int { return cmp.Or(cmp.Compare(a.Key, b.Key), a.Row-b.Row) })
	offset := headerSize + pointerSize*len(pointers) + headSize*len(rows)
	size := offset
	for _, row := range rows {
		size += len(row)
	}
	data := make([]byte, headerSize, size)
	for i, p := range pointers {
		data = le.AppendUint64(data, p.Key)
		data = le.AppendUint32(data, uint32(p.Row))
		data = le.AppendUint32(data, pointerSum(data[len(data)-12:], i))
	}
	for i, row := range rows {
		data = le.AppendUint32(data, uint32(offset))
		data = le.AppendUint32(data, uint32(len(row)))
		data = le.AppendUint64(data, xxhash.Sum64(row)+uint64(i))
		offset += len(row)
	}
	le.PutUint64(data[8:], xxhash.Sum64(data[headerSize:])) // the heads stand for the rows
	le.PutUint32(data[16:], uint32(len(pointers)))
	le.PutUint32(data[20:], uint32(len(rows)))
	le.PutUint32(data[24:], uint32(size))
	le.PutUint64(data, headerSum(identity, data))
	for _, row := range rows {
		data = append(data, row...)
	}
	return parse(identity, data)
}

func headerSum(identity string, data []byte) uint64 {
	return xxhash.Sum64(append([]byte(identity), data[8:headerSize]...))
}

func pointerSum(pointer []byte, position int) uint32 {
	return uint32(xxhash.Sum64(pointer[:12])) + uint32(position)
}

func parse(identity string, data []byte) *File {
	if len(data) < headerSize || le.Uint64(data) != headerSum(identity, data) {
		return &File{}
	}
	headsAt := headerSize + pointerSize*int64(le.Uint32(data[16:]))
	rowsAt := headsAt + headSize*int64(le.Uint32(data[20:]))
	if rowsAt > int64(len(data)) || le.Uint32(data[24:]) != uint32(len(data)) {
		return &File{}
	}
	return &File{Sum: le.Uint64(data[8:]), data: data, pointers: data[headerSize:headsAt], heads: data[headsAt:rowsAt]}
}

// Load maps a file into memory. One that is missing, unreadable or of another identity is empty.
func Load(dir safefile.Dir, name, identity string) *File {
	path, err := dir.Resolve(name)
	if err != nil {
		return &File{}
	}
	// Stat first: opening a named pipe would wait for ever.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return &File{}
	}
	opened, err := os.Open(path)
	if err != nil {
		return &File{}
	}
	defer opened.Close()
	mapped, _ := mmap.Map(opened, mmap.RDONLY, 0) // nil on failure
	f := parse(identity, mapped)
	f.mapped = mapped
	return f
}

// Save writes the file. Close the one that it replaces first: Windows does not replace a mapped file.
func (f *File) Save(dir safefile.Dir, name string) error {
	if len(f.data) > maxSize {
		return safefile.TooLarge(name, maxSize)
	}
	return dir.Cache(name, f.data)
}

// Close empties the file. The rows that it returned are no longer valid.
func (f *File) Close() {
	if f.mapped != nil {
		_ = f.mapped.Unmap() // fails only for a range that is not mapped
	}
	*f = File{}
}

// Len is the number of rows.
func (f *File) Len() int { return len(f.heads) / headSize }

// Size is the number of bytes.
func (f *File) Size() int { return len(f.data) }

// Row returns a row in place, so its bytes must not be changed.
func (f *File) Row(i int) ([]byte, error) {
	if i < 0 || i >= f.Len() {
		return nil, ErrDamaged
	}
	head := f.heads[i*headSize:]
	start := int64(le.Uint32(head))
	end := start + int64(le.Uint32(head[4:]))
	if start < headerSize || end > int64(len(f.data)) || xxhash.Sum64(f.data[start:end])+uint64(i) != le.Uint64(head[8:]) {
		return nil, ErrDamaged
	}
	return f.data[start:end:end], nil
}

// Find appends the numbers of the rows that a key points to.
func (f *File) Find(rows []int, key uint64) ([]int, error) {
	count := len(f.pointers) / pointerSize
	first := sort.Search(count, func(i int) bool { return le.Uint64(f.pointers[i*pointerSize:]) >= key })
	// If the matches and the pointer on each side of them are intact, damage elsewhere cannot have hidden one.
	for i := max(first-1, 0); i < count; i++ {
		pointer := f.pointers[i*pointerSize:]
		if pointerSum(pointer, i) != le.Uint32(pointer[12:]) {
			return nil, ErrDamaged
		}
		if le.Uint64(pointer) > key {
			break
		}
		if i >= first {
			rows = append(rows, int(le.Uint32(pointer[8:])))
		}
	}
	return rows, nil
}
