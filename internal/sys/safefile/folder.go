package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/errlog-dev/errlog/internal/sys/parallel"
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
		return nil, fmt.Errorf("cannot list %s: %w", folder, cause(err))
	}
	list = slices.DeleteFunc(list, func(e fs.DirEntry) bool { return e.IsDir() || !Listed(e.Name(), ext) })

	files, errs := make([]File, len(list)), make([]error, len(list))
	var total atomic.Int64
	parallel.Runs(len(list), 16, func(from, to int) {
		for i := from; i < to && total.Load() <= limit; i++ {
			f := &files[i]
			f.Name = folder + "/" + list[i].Name()
			if list[i].Type().IsRegular() {
				f.Data, errs[i] = readRegular(path+string(filepath.Separator)+list[i].Name(), f.Name, limit)
			} else {
				f.Data, errs[i] = d.Read(f.Name, limit)
			}
			total.Add(int64(len(f.Data)))
		}
	})
	for _, err := range errs {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if total.Load() > limit {
		return nil, TooLarge(folder, limit)
	}
	// A file may have been removed since the listing.
	return slices.DeleteFunc(files, func(f File) bool { return f.Data == nil }), nil
}

// Listed reports whether ReadFolder would read a file of this base name. Hidden
// files are editors' locks and the like.
func Listed(base, ext string) bool {
	return strings.HasSuffix(base, ext) && !strings.HasPrefix(base, ".")
}
