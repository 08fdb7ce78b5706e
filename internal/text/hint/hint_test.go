package hint

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestHintsSurviveWrapping(t *testing.T) {
	inner := Add(fs.ErrPermission, "make it writable")
	err := Add(fmt.Errorf("saving the log: %w (twice)", errors.Join(inner, New("no space", "free some"))), "try again")
	const want = "saving the log: permission denied\nno space (twice)\nhint: make it writable\nhint: free some\nhint: try again"
	if got := Explain(err); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, fs.ErrPermission) {
		t.Error("the cause is lost")
	}
	if Add(nil, "unused") != nil {
		t.Error("advice made an error of nil")
	}
}
