package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// logReader reads the log as commits have it.
type logReader struct {
	objects *git.Objects
	names   config.Log
	state   safefile.Dir
	singles map[git.Blob]*entry.File // parsed once, so that an unchanged file is the same in every commit
	main    *entry.File              // the last main file read, and its id
	mainID  string
	// like, if set, gives a version of the main file that spares parsing all of the first one.
	like func() *entry.File
}

// at reads a commit's log. It is empty if the commit has none.
func (r *logReader) at(commit string) (entry.Log, error) {
	found, err := r.objects.Read(entry.MaxLog, commit+":"+r.names.File, commit+":"+r.names.Dir())
	if err != nil {
		return nil, err
	}
	var log entry.Log
	if main := found[0]; main.Type == "blob" {
		if main.ID != r.mainID {
			if r.main == nil && r.like != nil {
				r.main = r.like()
			}
			f, err := parse(r.names.File, main, r.main)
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
	singles, err := r.readSingles(slices.DeleteFunc(blobs, func(b git.Blob) bool { return !r.names.Holds(b.Path) }))
	return append(log, singles...), err
}

// parse is quicker when given a like version of the file.
func parse(path string, blob git.Object, like *entry.File) (*entry.File, error) {
	switch {
	case blob.ID == "":
		return nil, fmt.Errorf("git does not have the contents of %s\nhint: run git fsck, or fetch again", path)
	case blob.Data == nil:
		return nil, safefile.TooLarge(path, entry.MaxLog)
	}
	return like.Revise(path, blob.Data)
}

// written lists the log's files that changes add or edit.
func written(names config.Log, changes []git.Change) []git.Blob {
	var blobs []git.Blob
	for _, c := range changes {
		if c.ID != "" && names.Holds(c.Path) && (c.ID != c.OldID || c.Path != c.OldPath) {
			blobs = append(blobs, git.Blob{Path: c.Path, ID: c.ID})
		}
	}
	return blobs
}

func touchesLog(names config.Log, changes []git.Change) bool {
	return slices.ContainsFunc(changes, func(c git.Change) bool { return names.Holds(c.Path) || names.Holds(c.OldPath) })
}

// after is a log with the changes made. Files holds what written listed.
func after(log entry.Log, names config.Log, changes []git.Change, files []*entry.File) entry.Log {
	if !touchesLog(names, changes) {
		return log
	}
	gone := map[string]bool{}
	for _, c := range changes {
		gone[c.OldPath] = gone[c.OldPath] || c.ID != c.OldID || c.Path != c.OldPath
	}
	log = append(slices.DeleteFunc(slices.Clone(log), func(f *entry.File) bool { return gone[f.Path] }), files...)
	rank := func(f *entry.File) string {
		if f.Path == names.File {
			return ""
		}
		return f.Path
	}
	slices.SortFunc(log, func(a, b *entry.File) int { return cmp.Compare(rank(a), rank(b)) })
	return log
}

func blobIDs(blobs []git.Blob) []string {
	ids := make([]string, len(blobs))
	for i, b := range blobs {
		ids[i] = b.ID
	}
	return ids
}
