package cache

import (
	"os"
	"path/filepath"
	"syscall"
)

// examine reports the status of each named file in a folder that has one.
func examine(folder string, names []string, report func(int, status)) {
	for i, name := range names {
		info, err := os.Stat(filepath.Join(folder, name))
		if err != nil {
			continue
		}
		if s, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
			report(i, status{info.Size(), s.CreationTime.Nanoseconds(), s.LastWriteTime.Nanoseconds(), info.ModTime()})
		}
	}
}
