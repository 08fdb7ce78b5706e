//go:build bench && unix

// Stopwatch runs the program in its arguments, then writes its exit code, its
// nanoseconds and its peak resident bytes to descriptor 3.
//
// A child's peak starts from its parent's size, so the parent must be a program
// as small as this one, and not the benchmark with its fixtures in memory.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

const resultFD = 3

func main() {
	if err := run(os.Args[1:]); err != nil {
		_, _ = os.Stderr.WriteString("stopwatch: " + err.Error() + "\n")
		os.Exit(1)
	}
}

func run(argv []string) error {
	syscall.CloseOnExec(resultFD)
	attr := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}}
	var status syscall.WaitStatus
	var usage syscall.Rusage

	start := time.Now()
	pid, err := syscall.ForkExec(argv[0], argv, attr)
	if err == nil {
		_, err = syscall.Wait4(pid, &status, 0, &usage)
	}
	took := time.Since(start)
	if err != nil {
		return err
	}

	peak := int(usage.Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	_, err = syscall.Write(resultFD, []byte(strconv.Itoa(status.ExitStatus())+" "+strconv.FormatInt(int64(took), 10)+" "+strconv.Itoa(peak)))
	return err
}
