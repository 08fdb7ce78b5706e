package safefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	tempPrefix = ".errlog-tmp"
	// A temporary file that nothing has written to for this long was left by a killed process.
	abandoned = 10 * time.Minute
)

// replace gives path new contents by way of a temporary file. That stands in the
// git folder, where git will not show it should the process be killed. Where
// there is none, or it is read-only or on another disk, it stands beside path.
func (d Dir) replace(path string, data []byte, mode fs.FileMode, sync bool) error {
	git := d.Path(".git")
	if replaceFrom(cmp.Or(Pointer(git), git), path, data, mode, sync) == nil {
		return nil
	}
	return replaceFrom(filepath.Dir(path), path, data, mode, sync)
}

func replaceFrom(folder, path string, data []byte, mode fs.FileMode, sync bool) error {
	sweep(folder)
	temp := filepath.Join(folder, tempPrefix+rand.Text()[:8])
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if mode != 0 {
		err = f.Chmod(mode)
	}
	if err == nil {
		_, err = f.Write(data)
	}
	if err == nil && sync {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// sweep removes a folder's abandoned temporary files. It reads only so many
// names, so that a write among thousands of files stays quick.
func sweep(folder string) {
	dir, err := os.Open(folder + string(filepath.Separator) + ".") // only a folder: a named pipe would wait
	if err != nil {
		return
	}
	defer dir.Close()
	list, _ := dir.ReadDir(256)
	for _, e := range list {
		if !strings.HasPrefix(e.Name(), tempPrefix) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.Remove(filepath.Join(folder, e.Name()))
		}
	}
}

// Pointer returns the folder that one of git's pointer files names, or "" if it is no such file.
func Pointer(file string) string {
	data, err := readRegular(file, file, 1<<20)
	if err != nil {
		return ""
	}
	target := filepath.FromSlash(strings.TrimRight(strings.TrimPrefix(string(data), "gitdir: "), "\r\n"))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}
