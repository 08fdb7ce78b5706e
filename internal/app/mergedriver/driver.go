// Package mergedriver is git's merge driver for errlog's three kinds of record.
package mergedriver

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/edit/merge3"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Merge leaves the result in the file ours, as git expects. The three are git's
// temporary files; path is the file that they are versions of.
func Merge(base, ours, theirs, path string) (clean bool, err error) {
	// Git takes a failure for a conflict, and nothing in the file would show it.
	defer func() {
		if err != nil {
			err = hint.Add(err,
				fmt.Sprintf("%s was not merged and holds our side alone; bring in the other side before you git add it", cmp.Or(path, ours)))
		}
	}()
	var data [3][]byte
	var dirs [3]safefile.Dir
	for i, name := range [...]string{base, ours, theirs} {
		abs, err := filepath.Abs(name)
		if err != nil {
			return false, err
		}
		dirs[i] = safefile.Dir(filepath.Dir(abs))
		if data[i], err = dirs[i].Read(filepath.Base(name), max(entry.MaxLog, whypack.MaxSize, ailog.MaxSize)); err != nil {
			return false, err
		}
	}
	merged, clean, err := mergeAs(path, data)
	if err != nil {
		return false, err
	}
	return clean, dirs[1].Cache(filepath.Base(ours), merged)
}

func mergeAs(path string, data [3][]byte) (merged []byte, clean bool, err error) {
	if filepath.Base(path) == ailog.File {
		merged, err = ailog.Merge(data[0], data[1], data[2])
		if errors.Is(err, ailog.ErrConflict) {
			return merged, false, nil
		}
		return merged, true, err
	}
	var f [3]*entry.File
	for i := range f {
		if f[i], err = f[0].Revise(path, data[i]); err != nil {
			return nil, false, err
		}
	}
	result := &entry.File{}
	result.BOM, _ = merge3.Value(f[0].BOM, f[1].BOM, f[2].BOM)
	if whypack.IsPath(path) {
		result.Text, clean = packedit.Merge(f[0].Text, f[1].Text, f[2].Text)
	} else {
		result.Text, clean = entry.Merge(f[0], f[1], f[2])
	}
	return result.Bytes(), clean, nil
}
