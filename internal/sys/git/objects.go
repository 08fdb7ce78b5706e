package git

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// Object is one of git's objects. ID is empty if there is none of the name asked for.
type Object struct {
	ID, Type string
	Size     int64
	Data     []byte // nil if Size is over the limit
	// LooksBinary is set in place of Data, by the test that git uses: a NUL near the start.
	LooksBinary bool
}

// Objects reads any number of objects through one process. It is for one goroutine at a time.
type Objects struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	raw io.ReadCloser
	out *bufio.Reader
}

// Objects starts the process. Close it when done.
func (r Repo) Objects(ctx context.Context) (*Objects, error) {
	cmd, err := r.command(ctx, nil, []string{"cat-file", "--batch"})
	if err != nil {
		return nil, err
	}
	o := &Objects{cmd: cmd}
	if o.in, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if o.raw, err = cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	widen(o.raw)
	o.out = bufio.NewReaderSize(o.raw, 32<<10)
	return o, cmd.Start()
}

// Ask requests objects, for Next to return in order. A name is an id or a
// revision, such as HEAD:path or :path for what is staged. All must be taken
// before the next Ask.
func (o *Objects) Ask(names ...string) {
	if len(names) == 0 {
		return
	}
	var request bytes.Buffer
	for _, name := range names {
		// A line end would make it two requests; no name has a NUL, so this one is missing.
		request.WriteString(strings.ReplaceAll(name, "\n", "\x01") + "\n")
	}
	// A failed write shows as a failed read. Git stops reading while its answers
	// wait, so a request that might fill the pipe is written on the side.
	if request.Len() < 4096 {
		_, _ = request.WriteTo(o.in)
	} else {
		go func() { _, _ = request.WriteTo(o.in) }()
	}
}

// Next returns the next object that was asked for.
func (o *Objects) Next(limit int64) (Object, error) { return o.NextIn(new([]byte), limit) }

// NextIn is Next that appends the object's Data to room, which a caller who reads many can use again.
func (o *Objects) NextIn(room *[]byte, limit int64) (Object, error) {
	header, err := o.out.ReadString('\n')
	if err != nil {
		return Object{}, o.failed(err)
	}
	if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") || strings.HasSuffix(header, " submodule\n") {
		return Object{}, nil
	}
	words := strings.Fields(header)
	if len(words) != 3 {
		return Object{}, fmt.Errorf("git cat-file: unexpected answer %q", header)
	}
	obj := Object{ID: words[0], Type: words[1]}
	if obj.Size, err = strconv.ParseInt(words[2], 10, 64); err != nil {
		return obj, err
	}
	unread := obj.Size + 1 // with the line end after it
	if obj.Size <= limit {
		if *room == nil || int64(cap(*room)-len(*room)) < obj.Size {
			*room = make([]byte, 0, obj.Size+2*int64(cap(*room))) // what it held stays where it is
		}
		start, end := len(*room), len(*room)+int(obj.Size)
		*room = (*room)[:end]
		obj.Data, unread = (*room)[start:end:end], 1
		_, err = io.ReadFull(o.out, obj.Data)
	} else {
		start, _ := o.out.Peek(int(min(obj.Size, 8000))) // a failure shows below
		obj.LooksBinary = bytes.IndexByte(start, 0) >= 0
	}
	if err == nil {
		_, err = o.out.Discard(int(unread))
	}
	return obj, o.failed(err)
}

// Read asks for objects and returns them.
func (o *Objects) Read(limit int64, names ...string) ([]Object, error) {
	o.Ask(names...)
	objects := make([]Object, len(names))
	for i := range objects {
		var err error
		if objects[i], err = o.Next(limit); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// failed puts git's own words in place of a read error.
func (o *Objects) failed(err error) error {
	if err == nil {
		return nil
	}
	_ = o.in.Close()
	if own := failure(o.cmd, o.cmd.Wait()); own != nil {
		return own
	}
	return fmt.Errorf("git cat-file: %w", err)
}

// Close ends the process.
func (o *Objects) Close() {
	_, _ = o.in.Close(), o.raw.Close()
	// What it had to say was said through Next, and its exit is not worth waiting for.
	go func() { _ = o.cmd.Wait() }()
}

// Present says which of the blobs this clone has. A partial clone fetches none of the others.
func (r Repo) Present(ctx context.Context, ids []string) (map[string]bool, error) {
	out, err := r.Input(ctx, revList(ids), "rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
	present := map[string]bool{}
	for id := range strings.FieldsSeq(string(out)) {
		present[id] = true
	}
	return present, err
}

// Blob is a regular file in a tree or in the index.
type Blob struct{ Path, ID string }

// Blobs lists the regular files directly in a tree, by their names in it.
func (tree Object) Blobs() ([]Blob, error) {
	var blobs []Blob
	for data, size := tree.Data, len(tree.ID)/2; tree.Type == "tree" && len(data) > 0; {
		head, rest, ok := bytes.Cut(data, []byte{0})
		if !ok || len(rest) < size {
			return nil, errors.New("git gave a damaged tree " + tree.ID)
		}
		if mode, name, _ := strings.Cut(string(head), " "); isFile(mode) {
			blobs = append(blobs, Blob{name, hex.EncodeToString(rest[:size])})
		}
		data = rest[size:]
	}
	return blobs, nil
}

// Child is the id of what a tree holds under a name. It is empty if there is nothing, or if this is no tree.
func (tree Object) Child(name string) string {
	for data, size := tree.Data, len(tree.ID)/2; tree.Type == "tree"; {
		head, rest, ok := bytes.Cut(data, []byte{0})
		if !ok || len(rest) < size {
			break
		}
		if _, held, _ := bytes.Cut(head, []byte{' '}); string(held) == name {
			return hex.EncodeToString(rest[:size])
		}
		data = rest[size:]
	}
	return ""
}
