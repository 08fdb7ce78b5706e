package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/lint"
)

// source is what one row of the cache is made from.
type source struct {
	// name is the file's path, or its base name if there is a folder. Most are never joined.
	folder, name string
	stamp        cache.Stamp
	// read returns the row, which is never nil unless there is an error.
	read func(p *project.Project, name string) ([]byte, error)
}

// listSources stamps each file before it is read, so a write in between only costs another reading.
func listSources(p *project.Project) []source {
	log, folder := p.Config.Log.File, p.Config.Log.Dir()
	names, err := list(p.Files, folder, ".txt")
	sources := make([]source, 0, len(names)+4)
	sources = append(sources, source{"", log, cache.StampOf(p.Files, log), readErrors})
	if err != nil {
		sources = append(sources, source{read: func(*project.Project, string) ([]byte, error) { return nil, err }})
	}
	for i, stamp := range cache.StampsIn(p.Files, folder, names) {
		sources = append(sources, source{folder, names[i], stamp, readErrors})
	}
	return append(sources,
		source{"", ailog.File, cache.StampOf(p.Files, ailog.File), readNotes},
		source{"", whypack.Dir, stampPacks(p.Files), readDecisions})
}

// errorsKey is a hash of the stamps of the log's files, which are all the sources but the last two.
func errorsKey(sources []source) uint64 {
	key := uint64(1)
	for _, s := range sources[:len(sources)-2] {
		if s.stamp.Key != 0 && !s.stamp.Reliable {
			return 0
		}
		key += s.stamp.Key
	}
	return key
}

// list returns the base names of the files that ReadFolder would read. It
// asks for names alone, which is twice as fast as ReadDir.
func list(files safefile.Dir, folder, ext string) ([]string, error) {
	path, err := files.Resolve(folder)
	if err != nil {
		return nil, err
	}
	// With the dot, a named pipe is refused and not waited for.
	dir, err := os.Open(path + string(os.PathSeparator) + ".")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	names = slices.DeleteFunc(names, func(name string) bool { return !safefile.Listed(name, ext) })
	slices.Sort(names)
	return names, err
}

// stampPacks gives all packs one stamp, since a decision in one can supersede a decision in another.
func stampPacks(files safefile.Dir) cache.Stamp {
	names, err := whypack.Paths(files)
	for i := range names {
		names[i] = path.Base(names[i])
	}
	stamps := cache.StampsIn(files, whypack.Dir, names)
	var keys []byte
	for _, s := range stamps {
		keys = le.AppendUint64(keys, s.Key)
	}
	return cache.Stamp{
		Key:      xxhash.Sum64(keys),
		Reliable: err == nil && !slices.ContainsFunc(stamps, func(s cache.Stamp) bool { return !s.Reliable }),
	}
}

// itemOverhead is about what an encoded record takes beyond its own text.
const itemOverhead = 64

func readErrors(p *project.Project, name string) ([]byte, error) {
	content, err := p.Files.ReadText(name, entry.MaxLog)
	if err != nil {
		return nil, err
	}
	f := entry.Parse(name, content)
	row := make([]byte, 0, len(content)+len(f.Entries)*len(name))
	for i := range f.Entries {
		r := FromEntry(&f.Entries[i])
		row = appendRecord(row, &r)
	}
	if found := lint.Unsafe(f); len(found) > 0 {
		row = appendWarning(row, fmt.Sprintf("%s:%d: %s", name, found[0].Line, found[0].Message))
	}
	return row, nil
}

func readNotes(p *project.Project, _ string) ([]byte, error) {
	notes, problems, err := ailog.Load(p.Files)
	size := 0
	for i := range notes {
		size += len(notes[i].Msg) + min(len(notes[i].Msg), maxTitle) + 2*itemOverhead
	}
	row := make([]byte, 0, size)
	for i := range notes {
		r := FromNote(&notes[i])
		row = appendRecord(row, &r)
	}
	if len(problems) > 0 {
		warning := problems[0].String()
		if len(problems) > 1 {
			warning += fmt.Sprintf(" (and %d more)", len(problems)-1)
		}
		row = appendWarning(row, warning)
	}
	return row, err
}

func readDecisions(p *project.Project, _ string) ([]byte, error) {
	packs, err := whypack.Load(p.Files)
	size := 0
	for _, pack := range packs {
		size += len(pack.Text) + len(pack.Decisions)*(len(pack.Path)+itemOverhead)
	}
	row := make([]byte, 0, size)
	for _, pack := range packs {
		for i := range pack.Decisions {
			r := FromDecision(&pack.Decisions[i])
			row = appendRecord(row, &r)
		}
		if pack.Conflict > 0 {
			row = appendWarning(row, fmt.Sprintf("%s:%d: a merge conflict is not resolved", pack.Path, pack.Conflict))
		}
	}
	return row, err
}
