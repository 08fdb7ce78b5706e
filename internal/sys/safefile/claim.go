package safefile

import (
	"context"
	"os"
	"time"
)

// Claim takes the folder's lock for work that outlasts a function call. It
// reports false when another process has it, or with wait, still has it when
// ctx ends. The lock dies with the process.
func (d Dir) Claim(ctx context.Context, wait bool) (release func(), ok bool, err error) {
	if err := os.MkdirAll(string(d), 0o777); err != nil {
		return nil, false, err
	}
	lock := d.lock()
	if ok, err = lock.TryLock(); !ok && err == nil && wait {
		if ok, err = lock.TryLockContext(ctx, 20*time.Millisecond); ctx.Err() != nil {
			err = nil
		}
	}
	return func() { _ = lock.Unlock() }, ok, err
}
