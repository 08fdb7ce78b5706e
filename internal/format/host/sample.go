package host

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Sample is the payload with which the host would ask to run `git commit -n`
// in dir. A working hook denies it.
func (h Host) Sample(dir string) []byte {
	return fmt.Appendf(nil, `{"hook_event_name":%q,"session_id":"sample",%s"cwd":%s,"tool_name":%q,`+
		`"tool_input":{"command":"git commit -n -m sample"}}`,
		h.GuardEvent(), h.sample, quote(dir), strings.Fields(h.tools.shell)[0])
}

// Denied reports whether a hook's answer is errlog's denial. Exit code 2 alone
// is not enough: a shell's syntax error gives that too.
func Denied(stdout []byte, exit int) bool {
	for _, field := range []string{"hookSpecificOutput.permissionDecision", "decision", "permission"} {
		if gjson.GetBytes(stdout, field).Str == "deny" {
			return exit == 0 || exit == ExitDeny
		}
	}
	return false
}
