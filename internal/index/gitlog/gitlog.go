// Package gitlog reads the error log as commits have it.
package gitlog

import (
	"cmp"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Reader reads the log of one commit after another, and parses only what differs from the last.
type Reader struct {
	objects *git.Objects
	names   gate.LogSettings
	state   safefile.Dir
	parsed  map[git.Blob]*entry.File // parsed once, so that an unchanged file is the same in every commit
	main    *entry.File              // the last main file read, and its id
	mainID  string
	// Like, if set, gives a version of the main file that spares parsing all of the first one.
	Like func() *entry.File
}

// NewReader reads through objects, and keeps a cache in errlog's folder inside .git.
func NewReader(objects *git.Objects, names gate.LogSettings, state safefile.Dir) *Reader {
	return &Reader{objects: objects, names: names, state: state, parsed: map[git.Blob]*entry.File{}}
}

// At reads a commit's log. It is empty if the commit has none.
func (r *Reader) At(commit string) (entry.Log, error) {
	found, err := r.read(commit)
	if err != nil {
		return nil, err
	}
	var log entry.Log
	if main := found[0]; main.Type == "blob" {
		if main.ID != r.mainID {
			if r.main == nil && r.Like != nil {
				r.main = r.Like()
			}
			f, err := Parse(r.names.File, main, r.main)
			if err != nil {
				return nil, err
			}
			r.main, r.mainID = f, main.ID
		}
		log = entry.Log{r.main}
	}
	blobs, err := found[1].Blobs()
	if err != nil {
		return nil, err
	}
	for i := range blobs {
		blobs[i].Path = r.names.Dir() + "/" + blobs[i].Path
	}
	files, err := r.readEntryFiles(slices.DeleteFunc(blobs, func(b git.Blob) bool { return !r.names.Holds(b.Path) }))
	return append(log, files...), err
}

// read gets the main file and the folder. A hook, which reads the same version again and
// again, takes a large file from a cache: unpacking it is a fifth of the hook's time.
func (r *Reader) read(commit string) ([]git.Object, error) {
	const large = 128 << 10
	names := []string{commit + ":" + r.names.File, commit + ":" + r.names.Dir()}
	if r.Like == nil {
		return r.objects.Read(entry.MaxLog, names...)
	}
	folder, base := path.Split(r.names.File)
	found, err := r.objects.Read(entry.MaxLog, commit+":"+folder, names[1])
	if err != nil {
		return nil, err
	}
	id := found[0].Child(base)
	table := cache.OpenIn(r.state, "log", []uint64{xxhash.Sum64String(id)})
	defer table.Close()
	if table.Rows[0] != nil {
		found[0] = git.Object{ID: id, Type: "blob", Data: slices.Clone(table.Rows[0])}
		return found, nil
	}
	main, err := r.objects.Read(entry.MaxLog, names[0])
	if err != nil {
		return nil, err
	}
	if main[0].Type == "blob" && main[0].ID == id && len(main[0].Data) > large {
		table.Rows[0] = main[0].Data
		_ = table.Save() // without it, the next run only takes longer
	}
	return []git.Object{main[0], found[1]}, nil
}

// Old is At for a commit long past, whose unreadable log must not stop today's work.
func (r *Reader) Old(commit string) entry.Log {
	log, _ := r.At(commit)
	return log
}

// Parse reads one of the log's files. It is quicker when given a similar version of it.
func Parse(path string, blob git.Object, like *entry.File) (*entry.File, error) {
	switch {
	case blob.ID == "":
		return nil, notInGit(path)
	case blob.Data == nil:
		return nil, safefile.TooLarge(path, entry.MaxLog)
	}
	return like.Revise(path, blob.Data)
}

func notInGit(path string) error {
	return hint.New("git does not have the contents of "+path, "run git fsck, or fetch again")
}

// Written lists the log's files that changes add or edit.
func Written(names gate.LogSettings, changes []git.Change) []git.Blob {
	var blobs []git.Blob
	for _, c := range changes {
		if c.ID != "" && names.Holds(c.Path) && (c.ID != c.OldID || c.Path != c.OldPath) {
			blobs = append(blobs, git.Blob{Path: c.Path, ID: c.ID})
		}
	}
	return blobs
}

// Touched reports whether any of the changes is to the log.
func Touched(names gate.LogSettings, changes []git.Change) bool {
	return slices.ContainsFunc(changes, func(c git.Change) bool { return names.Holds(c.Path) || names.Holds(c.OldPath) })
}

// After is a log with the changes made. Ready has those of the new files that are parsed already.
func (r *Reader) After(log entry.Log, changes []git.Change, ready map[git.Blob]*entry.File) (entry.Log, error) {
	if !Touched(r.names, changes) {
		return log, nil
	}
	var files []*entry.File
	for _, b := range Written(r.names, changes) {
		f := ready[b]
		if f == nil {
			blobs, err := r.objects.Read(entry.MaxLog, b.ID)
			if err == nil {
				f, err = Parse(b.Path, blobs[0], r.main)
			}
			if err != nil {
				return nil, err
			}
		}
		files = append(files, f)
	}
	gone := map[string]bool{}
	for _, c := range changes {
		gone[c.OldPath] = gone[c.OldPath] || c.ID != c.OldID || c.Path != c.OldPath
	}
	log = append(slices.DeleteFunc(slices.Clone(log), func(f *entry.File) bool { return gone[f.Path] }), files...)
	rank := func(f *entry.File) string {
		if f.Path == r.names.File {
			return ""
		}
		return f.Path
	}
	slices.SortFunc(log, func(a, b *entry.File) int { return cmp.Compare(rank(a), rank(b)) })
	return log, nil
}

// BlobIDs lists the ids of blobs.
func BlobIDs(blobs []git.Blob) []string {
	ids := make([]string, len(blobs))
	for i, b := range blobs {
		ids[i] = b.ID
	}
	return ids
}
