//go:build unix

package cache

import (
	"time"

	"golang.org/x/sys/unix"
)

// examine reports the status of each named file in a folder that has one. The
// folder is opened once: walking its path anew for each file takes twice as long.
func examine(folder string, names []string, report func(int, status)) {
	fd, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	var s unix.Stat_t
	for i, name := range names {
		if unix.Fstatat(fd, name, &s, 0) == nil {
			report(i, status{s.Size, int64(s.Ino), s.Mtim.Nano(), time.Unix(s.Ctim.Unix())})
		}
	}
}
