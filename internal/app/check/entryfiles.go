package check

// Git takes tens of microseconds for each object, which in a log of thousands of
// entry files is most of the hook's time. So their contents are kept in one
// file, by blob id.

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/parallel"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const (
	entryFilesCache = "singles"
	// worthCaching is the number of objects that git reads in the time it takes to rewrite the file.
	worthCaching = 48
)

func (r *logReader) readEntryFiles(blobs []git.Blob) (entry.Log, error) {
	if r.parsed == nil {
		r.parsed = make(map[git.Blob]*entry.File, len(blobs))
	}
	files := make(entry.Log, len(blobs))
	var unread []int
	for i, b := range blobs {
		if files[i] = r.parsed[b]; files[i] == nil {
			unread = append(unread, i)
		}
	}
	contents, err := r.contents(blobs, unread)
	if err != nil {
		return nil, err
	}
	errs := make([]error, len(unread))
	parallel.Each(len(unread), func() func(int) {
		return func(n int) {
			b := blobs[unread[n]]
			files[unread[n]], errs[n] = parse(b.Path, git.Object{ID: b.ID, Data: contents[b.ID]}, nil)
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

// contents reads some of the blobs, from the cache where it has them.
func (r *logReader) contents(blobs []git.Blob, which []int) (map[string][]byte, error) {
	contents := make(map[string][]byte, len(which))
	if len(which) >= worthCaching {
		data, _ := r.state.Read(entryFilesCache, 2*entry.MaxLog)
		decodeEntryFiles(data, contents)
	}
	var missing []git.Blob
	for _, i := range which {
		if contents[blobs[i].ID] == nil {
			missing = append(missing, blobs[i])
		}
	}
	r.objects.Ask(blobIDs(missing)...)
	left := int64(entry.MaxLog)
	for _, b := range missing {
		blob, err := r.objects.Next(left)
		if err == nil && blob.Data == nil {
			if _, err = parse(b.Path, blob, nil); blob.ID != "" {
				err = safefile.TooLarge("the log", entry.MaxLog)
			}
		}
		if err != nil {
			return nil, err
		}
		contents[b.ID], left = blob.Data, left-blob.Size
	}
	if len(missing) >= worthCaching && len(which) == len(blobs) {
		_ = r.state.Cache(entryFilesCache, encodeEntryFiles(blobs, contents)) // it is only a cache
	}
	return contents, nil
}

// encodeEntryFiles writes each id and its contents behind their lengths, and a sum at the end.
func encodeEntryFiles(blobs []git.Blob, contents map[string][]byte) []byte {
	var out []byte
	for _, b := range blobs {
		out = append(binary.AppendUvarint(out, uint64(len(b.ID))), b.ID...)
		out = append(binary.AppendUvarint(out, uint64(len(contents[b.ID]))), contents[b.ID]...)
	}
	return binary.LittleEndian.AppendUint64(out, xxhash.Sum64(out))
}

func decodeEntryFiles(data []byte, into map[string][]byte) {
	end := len(data) - 8
	if end < 0 || xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return
	}
	data = data[:end]
	next := func() []byte {
		n, size := binary.Uvarint(data)
		field := data[size:][:n]
		data = data[size+int(n):]
		return field
	}
	for len(data) > 0 {
		id := string(next())
		into[id] = next()
	}
}
