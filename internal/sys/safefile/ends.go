package safefile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Ends is what an append needs to know of a file that may be large.
type Ends struct {
	Size       int64
	Head, Tail []byte
}

// Ends reads at most n bytes from each end of a file that is about to be
// written. A missing file is empty.
func (tx *Tx) Ends(name string, n int64) (Ends, error) {
	path, _, err := tx.writable(name)
	if err != nil {
		return Ends{}, err
	}
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Ends{}, nil
	} else if err != nil {
		return Ends{}, err
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return Ends{}, err
	}
	n = min(n, size)
	e := Ends{size, make([]byte, n), make([]byte, n)}
	_, headErr := f.ReadAt(e.Head, 0)
	_, tailErr := f.ReadAt(e.Tail, size-n)
	return e, cmp.Or(headErr, tailErr)
}
