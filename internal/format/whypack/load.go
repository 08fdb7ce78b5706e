package whypack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// MaxSize is the most that one pack may hold.
const MaxSize = 256 << 20

// Paths lists the packs under a root, in order of name.
func Paths(files safefile.Dir) ([]string, error) {
	dir, err := files.Resolve(Dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && safefile.Listed(entry.Name(), ".md") {
			paths = append(paths, Dir+"/"+entry.Name())
		}
	}
	return paths, nil
}

// Read parses one pack. A missing one is empty.
func Read(files safefile.Dir, path string) (*Pack, error) {
	text, err := files.ReadText(path, MaxSize)
	if err != nil {
		return nil, err
	}
	if err := Legible(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(path, text), nil
}

// Legible returns an error for a text in which Parse would miss every decision.
func Legible(text string) error {
	if strings.Contains(text, "\x00") || strings.Contains(text, "\r#") {
		return errors.New("it holds NUL bytes, or lines that end in CR alone; save it as UTF-8 with LF or CRLF")
	}
	return nil
}

// Load reads and links all the packs under a root. Those that could be read
// are returned beside the error for the rest.
func Load(files safefile.Dir) ([]*Pack, error) {
	paths, failed := Paths(files)
	var packs []*Pack
	for _, path := range paths {
		if pack, err := Read(files, path); err != nil {
			failed = errors.Join(failed, err)
		} else {
			packs = append(packs, pack)
		}
	}
	Link(packs)
	return packs, failed
}

// AddedUnreviewed returns the decisions that await review in a pack's text
// after a change, and did not before it.
func AddedUnreviewed(path, before, after string) []Decision {
	waited := map[string]bool{}
	for _, d := range Parse(path, before).Decisions {
		waited[d.ID] = d.Unreviewed()
	}
	var added []Decision
	for _, d := range Parse(path, after).Decisions {
		if d.Unreviewed() && !waited[d.ID] {
			added = append(added, d)
		}
	}
	return added
}
