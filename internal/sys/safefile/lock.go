package safefile

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Tx writes under a Dir's lock.
type Tx struct{ Dir }

// Locked runs fn while it holds the folder's lock, which dies with the process.
// The lock is not re-entrant.
func (d Dir) Locked(fn func(*Tx) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	release, ok, err := d.Claim(ctx, true)
	if err != nil {
		return err
	}
	if !ok {
		return hint.Add(fmt.Errorf("another process has held the lock on %s for a minute", d), "end it, then try again")
	}
	defer release()
	return fn(&Tx{d})
}

// Claim takes the folder's lock for work that outlasts a function call. It
// reports false when another process has it, or with wait, still has it when
// ctx ends.
func (d Dir) Claim(ctx context.Context, wait bool) (release func(), ok bool, err error) {
	if err := os.MkdirAll(string(d), 0o777); err != nil {
		return nil, false, cannotWrite(string(d), err)
	}
	lock := d.lock()
	ok, err = lock.TryLock()
	if !ok && err == nil && wait {
		ok, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, false, fmt.Errorf("cannot lock %s: %w", d, err)
	}
	return func() { _ = lock.Unlock() }, ok, nil
}

// lock is on the folder itself, which leaves no file behind. Windows locks only files.
func (d Dir) lock() *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(string(d), flock.SetFlag(os.O_RDONLY))
	}
	sum := fnv.New64a()
	sum.Write([]byte(strings.ToLower(string(d))))
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("errlog-%x.lock", sum.Sum64())))
}
