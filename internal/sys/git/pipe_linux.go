package git

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// widen lets git write on while its reader is busy. The usual 64 KB stops it many times in each large object,
// which adds a fifth to the time of checking a range in which the log changes often. That goal has no such margin.
func widen(pipe io.Reader) {
	if f, ok := pipe.(*os.File); ok {
		if conn, err := f.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) }) // a narrow pipe is only slower
		}
	}
}
