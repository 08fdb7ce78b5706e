// Package heap tunes the garbage collector for a program that lives for milliseconds.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// spare is more than most commands ever allocate.
const spare = 48 << 20

var (
	mu      sync.Mutex
	room    int64  // zero until Start
	restore func() // nil while the collector runs as usual
)

// Start has the heap collected only when its room is full, for as long as that
// frees most of it. From then on the collector runs as usual.
func Start() {
	mu.Lock()
	defer mu.Unlock()
	putOff(spare)
}

// Expect makes room for this many bytes that will stay in use, since looking
// through them would free nothing. It does nothing without Start.
func Expect(bytes int) {
	mu.Lock()
	defer mu.Unlock()
	if want := spare + int64(bytes); room > 0 && want > room {
		putOff(want)
	}
}

func putOff(size int64) {
	room = size
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(room)
	if restore == nil {
		restore = func() { debug.SetGCPercent(percent); debug.SetMemoryLimit(limit) }
		watch()
	}
}

// watch looks at what the next collection leaves.
func watch() {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		mu.Lock()
		defer mu.Unlock()
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		if metrics.Read(live); live[0].Value.Uint64() < uint64(room/2) {
			watch()
			return
		}
		restore()
		restore = nil
	}, struct{}{})
}
