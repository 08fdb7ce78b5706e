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
	reply := gjson.ParseBytes(stdout)
	denies := func(field string) bool { return reply.Get(field).Str == "deny" }
	said := denies("hookSpecificOutput.permissionDecision") || denies("decision") || denies("permission") || reply.Get("denial").Exists()
	return said && (exit == 0 || exit == ExitDeny)
}
