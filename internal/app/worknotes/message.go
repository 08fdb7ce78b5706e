package worknotes

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// messageFile is git's file for the message of the commit being made.
type messageFile struct {
	dir  safefile.Dir
	name string
}

func openMessage(path string) messageFile {
	return messageFile{safefile.Dir(filepath.Dir(path)), filepath.Base(path)}
}

// read does not decode: the message is in the user's encoding, and stays so.
func (f messageFile) read() (string, error) {
	data, err := f.dir.Read(f.name, gate.MaxMessage)
	return string(data), err
}

func (f messageFile) link(raw, message string, ids []string) error {
	if linked := withTrailers(raw, message, ids); linked != raw {
		return f.dir.Cache(f.name, []byte(linked))
	}
	return nil
}

// takeDeferred reads and deletes what PrepareLinks has left, if anything.
func (f messageFile) takeDeferred() (d deferred, err error) {
	data, err := f.dir.ReadText(deferredFile, gate.MaxMessage)
	if data == "" {
		return d, err
	}
	err = errors.Join(os.Remove(f.dir.Path(deferredFile)), json.Unmarshal([]byte(data), &d))
	return d, err
}
