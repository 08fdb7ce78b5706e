package check

// The log on disk is nearly always the staged one, and all but HEAD's. To read
// and hash it is several times as fast as git's unpacking, and runs beside that.

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/project"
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

// as returns the file if it is this blob byte for byte, and else nil.
func (d diskFile) as(id string) *entry.File {
	sum := sha1.New()
	if len(id) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", len(d.data))
	if sum.Write(d.data); hex.EncodeToString(sum.Sum(nil)) != id {
		return nil
	}
	return d.file
}
