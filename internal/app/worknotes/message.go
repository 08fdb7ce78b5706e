package worknotes

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// messageFile is git's file for the message of the commit being made.
type messageFile struct {
	dir  safefile.Dir
	name string
}

func openMessage(path string) (messageFile, error) {
	abs, err := filepath.Abs(path)
	return messageFile{safefile.Dir(filepath.Dir(abs)), filepath.Base(abs)}, err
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

func (f messageFile) takeDeferred() (d deferred, err error) {
	data, err := f.dir.Read(deferredFile, gate.MaxMessage)
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if err == nil {
		err = f.dir.Locked(func(tx *safefile.Tx) error { return tx.Remove(deferredFile) })
	}
	if err == nil {
		err = json.Unmarshal(data, &d)
	}
	return d, err
}
