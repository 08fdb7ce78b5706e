package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// File is a file that was read.
type File struct {
	Name string
	Data []byte
}

// ReadFolder reads the visible files directly in folder whose names end in ext,
// in order of name. The limit is on their sum. A missing folder is empty.
func (d Dir) ReadFolder(folder, ext string, limit int64) ([]File, error) {
	path, err := d.Resolve(folder)
	if err != nil {
		return nil, err
	}
	list, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list = slices.DeleteFunc(list, func(e fs.DirEntry) bool { return e.IsDir() || !Listed(e.Name(), ext) })

	files := make([]File, len(list))
	var next, total atomic.Int64
	var group errgroup.Group
	for range min(runtime.GOMAXPROCS(0), len(list)) {
		group.Go(func() (err error) {
			for i := next.Add(1) - 1; i < int64(len(list)); i = next.Add(1) - 1 {
				f := &files[i]
				f.Name = folder + "/" + list[i].Name()
				if list[i].Type().IsRegular() {
					f.Data, err = readRegular(path+string(filepath.Separator)+list[i].Name(), f.Name, limit)
				} else {
					f.Data, err = d.Read(f.Name, limit)
				}
				if err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
				if total.Add(int64(len(f.Data))) > limit {
					return TooLarge(folder, limit)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// A file may have been removed since the listing.
	return slices.DeleteFunc(files, func(f File) bool { return f.Data == nil }), nil
}

// Listed reports whether ReadFolder would read a file of this base name. Hidden
// files are editors' locks and the like.
func Listed(base, ext string) bool {
	return strings.HasSuffix(base, ext) && !strings.HasPrefix(base, ".")
}
