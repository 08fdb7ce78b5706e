// Package safefile reads, locks and writes the files under one folder. A file
// is replaced whole or not at all, and no link leads out of the folder.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Dir is the absolute path of a folder. Names under it use forward slashes.
type Dir string

// Path is where name stands, with no link followed.
func (d Dir) Path(name string) string {
	return filepath.Join(string(d), filepath.FromSlash(name))
}

// Resolve is where name really is. It need not exist. A link that leads out of
// the folder or into .git is refused, since whoever wrote a cloned repository chose its links.
func (d Dir) Resolve(name string) (string, error) {
	rel := filepath.Clean(filepath.FromSlash(name))
	if !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s is outside %s", name, d)
	}
	path := string(d)
	for part := range strings.SplitSeq(rel, string(filepath.Separator)) {
		path = filepath.Join(path, part)
		if info, err := os.Lstat(path); err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
			continue
		}
		target, err := d.follow(path)
		if err != nil {
			return "", hint.Add(fmt.Errorf("%s: %w", name, err), "replace the link with what it should hold")
		}
		path = target
	}
	return path, nil
}

func (d Dir) follow(link string) (string, error) {
	root, err := filepath.EvalSymlinks(string(d))
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return "", errors.New("a link leads nowhere")
	}
	if rel, err := filepath.Rel(root, target); err != nil || !Inside(rel) {
		return "", errors.New("a link leads out of the repository")
	}
	return target, nil
}

// Inside reports whether a relative path stays in its folder and out of .git.
func Inside(rel string) bool {
	parts := strings.Split(strings.ToLower(filepath.ToSlash(rel)), "/")
	return filepath.IsLocal(rel) && !slices.Contains(parts, ".git")
}

// Read returns a file of at most limit bytes. A missing one gives fs.ErrNotExist.
func (d Dir) Read(name string, limit int64) ([]byte, error) {
	path, err := d.Resolve(name)
	if err != nil {
		return nil, err
	}
	return readRegular(path, name, limit)
}

// ReadText is Read, decoded. A missing file is empty.
func (d Dir) ReadText(name string, limit int64) (string, error) {
	data, err := d.Read(name, limit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return text.Decode(data)
}

func readRegular(path, name string, limit int64) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // without O_NONBLOCK, a named pipe would wait for ever
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, cause(err))
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > limit:
		return nil, TooLarge(name, limit)
	}
	data := make([]byte, info.Size())
	n, err := io.ReadFull(f, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // an editor has cut it short since
	}
	return data[:n], err
}

// ReadAll reads a stream, such as standard input, of at most limit bytes.
func ReadAll(r io.Reader, name string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	if int64(len(data)) > limit {
		return nil, TooLarge(name, limit)
	}
	return data, nil
}

// ReadAllText is ReadAll, decoded.
func ReadAllText(r io.Reader, name string, limit int64) (string, error) {
	data, err := ReadAll(r, name, limit)
	if err != nil {
		return "", err
	}
	return text.Decode(data)
}

// TooLarge is the error for input past its limit.
func TooLarge(name string, limit int64) error {
	return fmt.Errorf("%s is over the limit of %s", name, text.Size(limit))
}
