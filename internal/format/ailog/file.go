package ailog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

// MaxSize is the limit on the log.
const MaxSize = 512 << 20

// Load reads the log under files. A missing one has no notes.
func Load(files safefile.Dir) ([]Note, []Problem, error) {
	content, err := files.ReadText(File, MaxSize)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the work log: %w", err)
	}
	notes, problems := Parse(content)
	return notes, problems, nil
}

// Append adds a note to the end of the log, under the lock.
func Append(files safefile.Dir, note Note) error {
	line, err := format(note)
	if err != nil {
		return err
	}
	return files.Locked(func(tx *safefile.Tx) error {
		ends, err := tx.Ends(File, 4096)
		if err != nil {
			return err
		}
		if ends.Size+int64(len(line)+len("\r\n\r\n")) > MaxSize {
			return safefile.TooLarge(File, MaxSize)
		}
		if ends.Size == 0 || ends.Head[0] < 0xFE {
			return tx.Append(File, []byte(after(string(ends.Tail), line)))
		}
		// A UTF-16 log cannot take UTF-8 lines, so it is turned into UTF-8.
		content, err := tx.ReadText(File, MaxSize)
		if err != nil {
			return err
		}
		return tx.Write(File, []byte(content+after(content, line)))
	})
}

// after returns what to append so that line stands alone, even after a last
// line that a crash has cut short.
func after(tail, line string) string {
	last, eol := strings.LastIndexByte(tail, '\n'), "\n"
	if last > 0 && tail[last-1] == '\r' {
		eol = "\r\n"
	}
	if last == len(tail)-1 || tail == text.BOM {
		return line + eol
	}
	return eol + line + eol
}

// format writes a note as SetVectors would leave it.
func format(note Note) (string, error) {
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(note); err != nil {
		return "", err
	}
	return object(members(line.String())), nil
}
