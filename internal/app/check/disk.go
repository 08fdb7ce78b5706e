package check

// The staged log is nearly always the same as the file on disk. To read that and compare
// its hash is several times as fast as having git unpack the blob, and runs while git
// unpacks HEAD's log. The hook's speed goal for a log of 10,000 entries depends on it.

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// diskFile is one of the log's files in the work tree. Its file is nil if it cannot be read.
type diskFile struct {
	data []byte
	file *entry.File
}

func readDisk(p *project.Project, path string) (d diskFile) {
	var err error
	if d.data, err = p.Files.Read(path, entry.MaxLog); err == nil {
		d.file, _ = entry.Read(path, d.data) // git's copy is read then, and tells of the error
	}
	return d
}

// sameOnDisk gives those of the blobs that the work tree has byte for byte.
func sameOnDisk(p *project.Project, blobs []git.Blob, main func() diskFile) map[git.Blob]*entry.File {
	files := map[git.Blob]*entry.File{}
	for _, b := range blobs {
		if b.Path == p.Config.Log.File {
			files[b] = main().as(b.ID)
		} else {
			files[b] = readDisk(p, b.Path).as(b.ID)
		}
	}
	return files
}

// as returns the file if it is this blob byte for byte, and else nil.
func (d diskFile) as(id string) *entry.File {
	sum := sha1.New()
	if len(id) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", len(d.data))
	sum.Write(d.data)
	if hex.EncodeToString(sum.Sum(nil)) != id {
		return nil
	}
	return d.file
}
