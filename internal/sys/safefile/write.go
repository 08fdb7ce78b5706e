package safefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Update replaces a file with what edit makes of it, under the lock. A missing
// file reads as nil, and an unchanged one is not written.
func (d Dir) Update(name string, limit int64, edit func(old []byte) ([]byte, error)) error {
	return d.Locked(func(tx *Tx) error {
		old, err := d.Read(name, limit)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		data, err := edit(old)
		if err != nil || (bytes.Equal(old, data) && (old != nil || data == nil)) {
			return err
		}
		if int64(len(data)) > limit {
			return TooLarge(name, limit)
		}
		return tx.Write(name, data)
	})
}

// Write replaces a file, or creates it and its folders. The file keeps its mode.
func (tx *Tx) Write(name string, data []byte) error { return tx.WriteMode(name, data, 0) }

// WriteMode is Write with a mode to set; zero keeps the file's.
func (tx *Tx) WriteMode(name string, data []byte, mode fs.FileMode) error {
	path, old, err := tx.writable(name)
	if err != nil {
		return err
	}
	if err := tx.replace(path, data, cmp.Or(mode, old), true); err != nil {
		return cannotWrite(name, err)
	}
	// Not every system can sync a folder, and the file is in place by now.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}

// Append adds to a file, or creates it. A write that fails is taken back.
func (tx *Tx) Append(name string, data []byte) error {
	path, _, err := tx.writable(name)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return cannotWrite(name, err)
	}
	info, err := f.Stat()
	if err != nil {
		return cannotWrite(name, errors.Join(err, f.Close()))
	}
	if err := writeAndClose(f, data, true); err != nil {
		_ = os.Truncate(path, info.Size())
		return cannotWrite(name, err)
	}
	return nil
}

// Remove deletes a file or an empty folder, if there is one. A link is removed, not followed.
func (tx *Tx) Remove(name string) error {
	dir, err := tx.Resolve(filepath.Dir(name))
	if err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, filepath.Base(name))); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot remove %s: %w", name, cause(err))
	}
	return nil
}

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

// Writable reports whether files can be made in the folder, which it makes if need be.
func (d Dir) Writable() bool {
	const probe = ".writable"
	defer os.Remove(d.Path(probe))
	return d.Cache(probe, nil) == nil
}

// Cache replaces a file that can be derived again, so it neither locks nor syncs.
func (d Dir) Cache(name string, data []byte) error {
	path, _, err := d.writable(name)
	if err != nil {
		return err
	}
	return cannotWrite(name, d.replace(path, data, 0, false))
}

// writable resolves name, makes its folder, and returns its mode if it exists.
func (d Dir) writable(name string) (string, fs.FileMode, error) {
	path, err := d.Resolve(name)
	if err != nil {
		return "", 0, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return path, 0, cannotWrite(name, os.MkdirAll(filepath.Dir(path), 0o777))
	case !info.Mode().IsRegular():
		return "", 0, fmt.Errorf("%s is not a regular file", name)
	case info.Mode()&0o200 == 0:
		// A rename would go through, against the wish of whoever set the mode.
		return "", 0, hint.Add(fmt.Errorf("%s is read-only", name), "make it writable, then try again")
	}
	return path, info.Mode().Perm(), nil
}

// cannotWrite names the user's file in place of the temporary one.
func cannotWrite(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", name, cause(err))
}

// cause is the system's reason for a failure, without the call and the absolute path.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
