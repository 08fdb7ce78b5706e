package check

// Git does not tell the commit-msg hook that a commit is an amend, which replaces HEAD and
// does not follow it. So the hook has to find that out.

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// isAmend reports whether the commit being made will replace head.
func isAmend(head *git.Commit, message gate.Message) bool {
	if args := gitCommandLine(); args != nil {
		abbreviations := []string{"--am", "--ame", "--amen", "--amend"}
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(abbreviations, arg) })
	}
	return looksAmended(head, message, os.Getenv("GIT_AUTHOR_DATE"), time.Now())
}

// looksAmended goes by the author date, which an amend keeps. So does a new commit within
// the same second, or under a date that a script has fixed; the subject then decides.
func looksAmended(head *git.Commit, message gate.Message, authorDate string, now time.Time) bool {
	if !strings.HasPrefix(authorDate, fmt.Sprintf("@%d ", head.Time)) {
		return false
	}
	datedNow := now.Unix()-head.Time <= 2 || os.Getenv("GIT_COMMITTER_DATE") != ""
	return !datedNow || message.Subject == gate.ParseMessage(head.Message).Subject
}

// gitCommandLine is the arguments of the git that runs this hook, where the system shows them in /proc.
func gitCommandLine() []string {
	pid := os.Getppid()
	for range 8 { // a hook manager puts a few processes in between
		line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		if err != nil {
			return nil
		}
		if args := git.Fields(line); len(args) > 0 && filepath.Base(args[0]) == "git" {
			return args
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, rest, _ := bytes.Cut(status, []byte("\nPPid:\t"))
		parent, _, _ := bytes.Cut(rest, []byte("\n"))
		pid, _ = strconv.Atoi(string(parent)) // there is no process 0, so the next read ends the search
	}
	return nil
}
