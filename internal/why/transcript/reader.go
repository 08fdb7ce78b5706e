package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unsafe"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/text"
)

// format turns one line into turns. It remembers what later lines depend on.
type format interface {
	parse(line gjson.Result) Record
}

// Reader streams the records of one transcript.
type Reader struct {
	// Warn is told of each line that is too long, and of the first that is broken.
	Warn func(message string)

	path   string
	file   *os.File
	zstd   *zstd.Decoder
	lines  *lines
	format format
	offset int64
	atEnd  bool
	broken bool // a line was not JSON
}

// Open starts reading a transcript at an offset that Offset or a Record gave.
func Open(source Source, offset int64) (*Reader, error) {
	file, err := os.Open(source.Path)
	if err != nil {
		return nil, err
	}
	r := &Reader{Warn: func(string) {}, path: source.Path, file: file, format: &claude{asked: map[string]Role{}, subagent: source.Subagent}}
	if source.Agent == Codex {
		r.format = &codex{asked: map[string]bool{}}
	}
	if err := r.start(offset); err != nil {
		r.Close()
		return nil, fmt.Errorf("read %s: %w", source.Path, err)
	}
	return r, nil
}

func (r *Reader) start(offset int64) (err error) {
	var in io.Reader = r.file
	if strings.HasSuffix(r.path, ".zst") {
		if r.zstd, err = zstd.NewReader(r.file, zstd.WithDecoderConcurrency(1)); err != nil {
			return err
		}
		in = r.zstd
	}
	r.lines, r.offset = newLines(in, 0), offset
	if offset == 0 {
		return nil
	}
	// Codex names its folder and branch on the first line only.
	if line, _, _ := r.lines.next(); json.Valid(line) {
		r.format.parse(gjson.ParseBytes(line))
	}
	if r.zstd != nil {
		_, err = r.lines.in.Discard(int(max(0, offset-r.lines.offset)))
	} else {
		_, err = r.file.Seek(offset, io.SeekStart)
		r.lines.in.Reset(r.file)
	}
	r.lines.offset = offset
	return err
}

// Next returns the next record that holds turns, or io.EOF. Unknown and broken
// lines are passed over. A half-written last line is left for the next reader.
func (r *Reader) Next() (Record, error) {
	for !r.atEnd {
		line, size, err := r.lines.next()
		if r.atEnd = errors.Is(err, io.EOF); err != nil && !r.atEnd {
			return Record{}, fmt.Errorf("read %s: %w", r.path, err)
		}
		// The line is not copied; the few strings kept from it are.
		raw := strings.TrimPrefix(unsafe.String(unsafe.SliceData(line), len(line)), text.BOM)
		valid := json.Valid(line[len(line)-len(raw):])
		tooLong := line == nil && size > 0
		if r.atEnd && !valid && !tooLong {
			break
		}
		start := r.offset
		r.offset = r.lines.offset
		switch {
		case tooLong:
			r.Warn(fmt.Sprintf("%s: skipped a line of %d MB at byte %d; the limit is %d MB, or %d MB of short values",
				r.path, size>>20, start, MaxLine>>20, maxKept>>20))
		case valid:
			if record := r.format.parse(gjson.Parse(raw)); len(record.Turns) > 0 {
				record.Start, record.End = start, r.offset
				return record, nil
			}
		case !r.broken && strings.TrimSpace(raw) != "":
			r.broken = true
			r.Warn(fmt.Sprintf("%s: the line at byte %d is not JSON; such lines are skipped", r.path, start))
		}
	}
	return Record{}, io.EOF
}

// Offset returns the end of the last whole line that was read.
func (r *Reader) Offset() int64 { return r.offset }

// Close releases the file.
func (r *Reader) Close() {
	if r.zstd != nil {
		r.zstd.Close()
	}
	_ = r.file.Close() // it was only read
}
