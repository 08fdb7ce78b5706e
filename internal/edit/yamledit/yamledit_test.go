package yamledit

import (
	"errors"
	"testing"

	"github.com/errlog-dev/errlog/internal/edit/block"
)

var fence = block.Fence{Begin: "#<", End: "#>"}

func TestInsertThenRemove(t *testing.T) {
	for _, c := range []struct{ src, want string }{
		{"", "a:\n  b:\n    #<\n    x: 1\n    #>\n"},
		{"# only\n", "# only\na:\n  b:\n    #<\n    x: 1\n    #>\n"},
		{"a:\r\n    c: 2\r\n", "a:\r\n    b:\r\n      #<\r\n      x: 1\r\n      #>\r\n    c: 2\r\n"},
		{"---\na:\n b: # why\n  # y\n  y: 2", "---\na:\n b: # why\n  #<\n  x: 1\n  #>\n  # y\n  y: 2"},
	} {
		got, err := Insert(c.src, fence, "x: 1\n", "a", "b")
		if err != nil || got != c.want {
			t.Errorf("Insert(%q) = %q, %v; want %q", c.src, got, err, c.want)
		}
		if got, err = Remove(got, fence, "", "a", "b"); err != nil || got != c.src {
			t.Errorf("Remove gave %q, %v; want %q", got, err, c.src)
		}
	}
}

func TestLayoutsThatTakeNoLines(t *testing.T) {
	for _, src := range []string{"a: {c: 1}\n", "{c: 1}\n", "a: &x\n  c: 1\n", "c: &x\n  b:\n    y: 1\na:\n  <<: *x\n", "a:\n  b:\n    - y\n", "c: 1\n---\nd: 2\n"} {
		if got, err := Insert(src, fence, "x: 1\n", "a", "b"); !errors.Is(err, ErrLayout) {
			t.Errorf("Insert(%q) = %q, %v; want ErrLayout", src, got, err)
		}
	}
}

func FuzzInsert(f *testing.F) {
	for _, seed := range []string{"", "a:\n", "a: []\n", "a:\n  b:\n    y: 1\n", "a:\r  b: {}\r"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		out, err := Insert(src, fence, "x: 1\n", "a", "b")
		if err != nil {
			t.Skip()
		}
		if found, err := walk(out, []string{"a", "b", "x"}); err != nil || len(found) != 4 {
			t.Fatalf("Insert(%q) = %q, which lacks the key: %v", src, out, err)
		}
		_, _ = Remove(out, fence, "", "a", "b")
	})
}
