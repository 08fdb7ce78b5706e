package gitlog

// Git takes tens of microseconds for each object, which in a log of thousands of
// entry files is most of the hook's time. So their contents are kept in one
// file, by blob id.

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const (
	entryFilesCache = "entry-files"
	// worthCaching is the number of objects that git reads in the time it takes to rewrite the file.
	worthCaching = 48
)

func (r *Reader) readEntryFiles(blobs []git.Blob) (entry.Log, error) {
	files := make(entry.Log, len(blobs))
	var unread []int
	var wanted []git.Blob
	for i, b := range blobs {
		files[i] = r.parsed[b]
		if files[i] == nil {
			unread = append(unread, i)
			wanted = append(wanted, b)
		}
	}
	contents, err := r.contents(wanted, len(wanted) == len(blobs))
	if err != nil {
		return nil, err
	}
	errs := make([]error, len(unread))
	parallel.Each(len(unread), func() func(int) {
		return func(n int) {
			b := wanted[n]
			files[unread[n]], errs[n] = Parse(b.Path, git.Object{ID: b.ID, Data: contents[n]}, nil)
		}
	})
	for n, i := range unread {
		if errs[n] != nil {
			return nil, errs[n]
		}
		r.parsed[blobs[i]] = files[i]
	}
	return files, nil
}

// contents reads blobs, from the cache where it has them. Only the blobs of a whole log replace that cache.
func (r *Reader) contents(blobs []git.Blob, whole bool) ([][]byte, error) {
	contents := make([][]byte, len(blobs))
	var table *cache.Table
	if len(blobs) >= worthCaching {
		keys := make([]uint64, len(blobs))
		for i, b := range blobs {
			keys[i] = xxhash.Sum64String(b.ID)
		}
		table = cache.OpenIn(r.state, entryFilesCache, keys)
		defer table.Close()
		for i, row := range table.Rows {
			contents[i] = slices.Clone(row) // entries point into their file's text, and outlive the table
		}
	}
	var missing []int
	var ids []string
	for i, b := range blobs {
		if contents[i] == nil {
			missing = append(missing, i)
			ids = append(ids, b.ID)
		}
	}
	r.objects.Ask(ids...)
	left := int64(entry.MaxLog)
	for n, i := range missing {
		blob, err := r.objects.Next(left)
		switch {
		case err != nil:
			return nil, err
		case blob.Data == nil:
			// The other answers must still be taken, as the process serves other readers too.
			for range missing[n+1:] {
				_, _ = r.objects.Next(0)
			}
			if blob.ID != "" {
				return nil, safefile.TooLarge("the log", entry.MaxLog)
			}
			return nil, notInGit(blobs[i].Path)
		}
		contents[i] = blob.Data
		left -= blob.Size
	}
	if whole && len(missing) >= worthCaching {
		copy(table.Rows, contents)
		_ = table.Save() // without it, the next run only takes longer
	}
	return contents, nil
}
