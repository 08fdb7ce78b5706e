package heap

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestAFullRoomIsGivenUp(t *testing.T) {
	limit := func() int64 { return debug.SetMemoryLimit(-1) }
	usual := limit()
	if Expect(1 << 20); limit() != usual {
		t.Fatal("Expect set a limit before Start")
	}
	Start()
	if Expect(1 << 20); limit() != spare+1<<20 {
		t.Fatalf("the limit is %d", limit())
	}
	// Left at a limit that live data fills, the collector would never rest.
	live := make([]byte, spare)
	for limit() != usual {
		runtime.GC()
	}
	runtime.KeepAlive(live)
}
