package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/text"
)

// MaxLine is the length past which a line is skipped.
const MaxLine = 64 << 20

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
	in     *bufio.Reader
	format format
	offset int64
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
		return nil, fmt.Errorf("cannot read %s: %w", source.Path, err)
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
	r.in, r.offset = bufio.NewReaderSize(in, 256<<10), offset
	if offset == 0 {
		return nil
	}
	// Codex names its folder and branch on the first line only.
	line, size, _ := r.readLine()
	if json.Valid(line) {
		r.format.parse(gjson.ParseBytes(line))
	}
	if r.zstd != nil {
		_, err = r.in.Discard(int(max(0, offset-size)))
	} else {
		_, err = r.file.Seek(offset, io.SeekStart)
		r.in.Reset(r.file)
	}
	return err
}

// readLine returns the next line and its length in the file. A line past the
// limit comes back empty. A last line that has no line end comes with io.EOF.
func (r *Reader) readLine() (line []byte, size int64, err error) {
	for {
		part, err := r.in.ReadSlice('\n')
		size += int64(len(part))
		line = append(line, part...)
		if size > MaxLine {
			line = nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimPrefix(line, []byte(text.BOM)), size, err
		}
	}
}

// Next returns the next record that holds turns, or io.EOF. Unknown and broken
// lines are passed over. A half-written last line is left for the next reader.
func (r *Reader) Next() (Record, error) {
	for {
		line, size, err := r.readLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return Record{}, fmt.Errorf("cannot read %s: %w", r.path, err)
		}
		valid := json.Valid(line)
		if err != nil && !valid && size <= MaxLine {
			return Record{}, io.EOF
		}
		start := r.offset
		r.offset += size
		switch {
		case size > MaxLine:
			r.Warn(fmt.Sprintf("%s: skipped a line of %d MB at byte %d; the limit is %d MB", r.path, size>>20, start, MaxLine>>20))
		case valid:
			if record := r.format.parse(gjson.ParseBytes(line)); len(record.Turns) > 0 {
				record.Start, record.End = start, r.offset
				return record, nil
			}
		case !r.broken && len(bytes.TrimSpace(line)) > 0:
			r.broken = true
			r.Warn(fmt.Sprintf("%s: the line at byte %d is not JSON; such lines are skipped", r.path, start))
		}
	}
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
