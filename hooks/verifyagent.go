package hooks

import (
	"bytes"
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/sys/proc"
)

// VerifyAgent checks a host's settings, then runs its command on a sample of
// git commit -n and expects the denial. A command that someone has changed is
// not run: the file may have come with the clone.
func VerifyAgent(ctx context.Context, root string, h Host) Status {
	p := projectAt(root)
	mend := "run errlog init --agent " + h.Name
	installed, err := h.installed(p)
	if err != nil {
		return Status{Problem: err.Error(), Mend: "mend the file, then " + mend}
	}
	for _, e := range h.row.Hooks() {
		switch command := installed[e.Name]; {
		case command == "" && Memory.has(e):
			return Status{Problem: h.row.Settings + " does not call errlog at " + e.Name, Mend: mend}
		case command != "" && !h.isPlain(command):
			return Status{Problem: "the command for " + e.Name + " in " + h.row.Settings + " is not the one that errlog writes", Mend: mend}
		}
	}
	if file := h.disabledBy(p); file != "" {
		return Status{Problem: file + " sets disableAllHooks", Mend: "delete that setting"}
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", installed[h.row.GuardEvent()])
	var stdout bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout = p.Root, bytes.NewReader(h.row.Sample(p.Root)), &stdout
	if err := proc.RunTree(cmd); cmd.ProcessState == nil {
		return Status{Problem: "cannot try its hook: " + err.Error(), Mend: "put sh, which comes with git, on PATH"}
	}
	if !host.Denied(stdout.Bytes(), cmd.ProcessState.ExitCode()) {
		return Status{Problem: "its hook did not deny git commit -n", Mend: "put this version of errlog on PATH"}
	}
	return Status{Live: true, Via: strings.Join(slices.DeleteFunc(h.row.Files(), func(file string) bool { return !mentionsErrlog(p, file) }), ", ")}
}
