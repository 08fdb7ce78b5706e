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

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/errlog-dev/errlog/internal/sys/git"
)

const (
	tempPrefix = ".errlog-tmp"
	// A temporary file that nothing has written to for this long was left by a killed process.
	abandoned = 10 * time.Minute
)

// replace gives path new contents by renaming a temporary file. It makes that file
// in the git folder, so that a killed process leaves nothing for git status to show.
// If that folder is missing, read-only or on another disk, it makes it beside path.
func (d Dir) replace(path string, data []byte, mode fs.FileMode, sync bool) error {
	gitDir, _ := git.Repo{Dir: string(d)}.Folders()
	if replaceFrom(gitDir, path, data, mode, sync) == nil {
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
	err = cmp.Or(err, writeAndClose(f, data, sync))
	// Windows replaces no file that anyone has open, so a record waits for its readers.
	// A cache does not: another process may keep it mapped for hours.
	rename := os.Rename
	if sync {
		rename = robustio.Rename
	}
	if err == nil {
		err = rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

func writeAndClose(f *os.File, data []byte, sync bool) error {
	_, err := f.Write(data)
	if err == nil && sync {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// sweep removes a folder's abandoned temporary files. It reads only so many
// names, so that a write among thousands of files stays quick.
func sweep(folder string) {
	dir, err := os.Open(folder + string(filepath.Separator) + ".") // the dot refuses a named pipe, which would block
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
