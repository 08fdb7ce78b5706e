package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestALargeHeapIsCollectedAsUsual(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	Start()
	if percent() != 100*spare/smallest {
		t.Fatalf("the collector starts at %d%%", percent())
	}
	live := make([]byte, spare)
	for percent() != 100 {
		runtime.GC()
	}
	runtime.KeepAlive(live)
}
