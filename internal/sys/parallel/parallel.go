// Package parallel spreads a loop over the processors.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each does every step from 0 to n-1, in no fixed order. Each goroutine calls
// start once for its own step function, which may therefore keep state.
//
// A panic in a step, or a fault on a mapped file that was cut short, is raised
// in the caller once every goroutine has stopped, so the caller can recover.
func Each(n int, start func() (step func(i int))) {
	var next atomic.Int64
	var failure atomic.Pointer[string]
	work := func() {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() {
			if v := recover(); v != nil {
				failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", v, debug.Stack())))
			}
		}()
		step := start()
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			step(int(i))
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if first := failure.Load(); first != nil {
		panic(*first)
	}
}

// Runs is Each for steps too small to hand out singly: it covers 0 to n in runs of this length.
func Runs(n, length int, do func(from, to int)) {
	Each((n+length-1)/length, func() func(int) {
		return func(run int) { do(run*length, min(run*length+length, n)) }
	})
}
