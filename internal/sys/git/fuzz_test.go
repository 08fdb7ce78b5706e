package git

import (
	"bufio"
	"slices"
	"strings"
	"testing"
)

// FuzzRaw reads any bytes without a panic, and any two paths back as they were.
func FuzzRaw(f *testing.F) {
	f.Add(":100644 100644 a b R90\x00old\x00new\x00", "abc\x00:0 0 0 0 A")
	f.Add(":100644 100644 a b M", "R\n-x")
	f.Fuzz(func(t *testing.T, a, b string) {
		read := func(s string) (changes []Change, err error) {
			err = readRaw(bufio.NewReader(strings.NewReader(s)), func(string) {}, func(c Change) { changes = append(changes, c) })
			return changes, err
		}
		if _, _ = read(a + b); strings.Contains(a+b, "\x00") {
			return
		}
		got, err := read("id\x00:100644 100755 1 2 R90\x00" + a + "\x00" + b + "\x00:120000 100644 3 4 T\x00" + b + "\x00")
		if want := []Change{{OldPath: a, Path: b, OldID: "1", ID: "2"}, {OldPath: b, Path: b, ID: "4"}}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

// FuzzObject does the same for a tree's names and a commit's message.
func FuzzObject(f *testing.F) {
	f.Add("100644 a b\x00id")
	f.Add("subject\n\nparent 3\n")
	f.Fuzz(func(t *testing.T, s string) {
		if c := (Object{Data: []byte("tree 1\nparent 2\n\n" + s)}).Commit(); c.Message != s || !slices.Equal(c.Parents, []string{"2"}) {
			t.Errorf("read the commit as %+v", c)
		}
		tree := Object{ID: "0000", Type: "tree", Data: []byte(s)}
		if _, _ = tree.Blobs(); strings.Contains(s, "\x00") {
			return
		}
		tree.Data = []byte("40000 " + s + "\x00\x00\x01100644 " + s + "\x00\x00\x02")
		if got, err := tree.Blobs(); err != nil || !slices.Equal(got, []Blob{{s, "0002"}}) {
			t.Errorf("read the tree as %v, %v", got, err)
		}
	})
}
