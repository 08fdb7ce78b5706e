// Replay measures the gate on other projects' histories. It copies each history
// into a scratch repository that has an entry for every fix, and runs errlog check there.
//
//	go run ./internal/dev/replay history CLONE...
//	go run ./internal/dev/replay reversals CLONE...
//	go run ./internal/dev/replay sessions CLONE...
//	go run ./internal/dev/replay recurrences CASES.json CLONE...
//
// docs/agents.md describes sessions, and docs/undo.md the others. The clones are only read.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

var (
	program = flag.String("errlog", "errlog", "the `program` to measure")
	last    = flag.Int("last", 2000, "judge only the latest `n` commits; the fixes of the whole history are guarded")
	past    = flag.Bool("past", false, "keep the real messages and log nothing, so that every fix is a past fix")
	verbose = flag.Bool("v", false, "print each refusal, warning and miss")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) > 1 && args[0] == "history":
		return eachProject(args[1:], (*project).judgeHistory)
	case len(args) > 1 && args[0] == "reversals":
		return eachProject(args[1:], (*project).judgeReversals)
	case len(args) > 1 && args[0] == "sessions":
		return eachProject(args[1:], (*project).judgeSessions)
	case len(args) > 2 && args[0] == "recurrences":
		return judgeRecurrences(args[1], args[2:])
	}
	return errors.New("usage: replay [FLAG...] history CLONE... | reversals CLONE... | sessions CLONE... | recurrences CASES.json CLONE")
}

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%.2f%%)", part, whole, 100*float64(part)/float64(max(whole, 1)))
}
