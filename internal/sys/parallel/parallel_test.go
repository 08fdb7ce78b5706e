package parallel

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/edsrzf/mmap-go"
)

func panicOf(step func(int)) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	Each(100, func() func(int) { return step })
	return ""
}

func TestAPanicReachesTheCaller(t *testing.T) {
	if got := panicOf(func(int) { panic("broken") }); !strings.HasPrefix(got, "broken\n") {
		t.Errorf("got %q", got)
	}
}

func TestAFaultReachesTheCaller(t *testing.T) {
	name := filepath.Join(t.TempDir(), "rows")
	if err := os.WriteFile(name, make([]byte, 100), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rows.Unmap() }()
	if err := os.Truncate(name, 0); err != nil {
		t.Skip("this system keeps a mapped file whole:", err)
	}
	var read [100]byte
	if got := panicOf(func(i int) { read[i] = rows[i] }); !strings.Contains(got, "invalid memory address") {
		t.Errorf("got %q", got)
	}
}
