package safefile

import (
	"os"
	"path/filepath"
)

// Rename gives a file another name in its folder, in place of any file that has
// that name. A link is moved, not followed.
func (tx *Tx) Rename(name, base string) error {
	dir, err := tx.Resolve(filepath.Dir(name))
	if err != nil {
		return err
	}
	return cannotWrite(name, os.Rename(filepath.Join(dir, filepath.Base(name)), filepath.Join(dir, filepath.Base(base))))
}

// CheckWritable returns the error with which a write to an existing file would be refused.
func (d Dir) CheckWritable(name string) error {
	_, _, err := d.writable(name)
	return err
}
