// Package heap tunes the garbage collector for a program that lives for milliseconds.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// spare is more than most commands ever allocate.
	spare = 48 << 20
	// smallest is the heap that Go reckons with before its first collection.
	smallest = 4 << 20
)

// Start lets the heap grow by 48 MB between collections, or double if it is larger.
// That saves up to a tenth of the time of a command on 10,000 entries, which is
// about the margin by which lint and the commit hook meet their goals.
func Start() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var adjust func(size uint64)
	adjust = func(size uint64) {
		debug.SetGCPercent(int(max(100, 100*spare/max(size, smallest))))
		// This object is garbage at once, so its cleanup runs after the next collection.
		runtime.AddCleanup(new([64]byte), func(struct{}) {
			metrics.Read(live)
			adjust(live[0].Value.Uint64())
		}, struct{}{})
	}
	adjust(0)
}
