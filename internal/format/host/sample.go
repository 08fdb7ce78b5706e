package host

import (
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// Sample is the payload with which the named host would ask to run
// `git commit -n` in dir. A working hook denies it.
func Sample(name, dir string) []byte {
	event, tool, more := "PreToolUse", "Bash", ""
	switch name {
	case codex.Name:
		more = `"turn_id":"sample",`
	case gemini.Name:
		event, tool = "BeforeTool", "run_shell_command"
	case cursor.Name:
		event, tool, more = "preToolUse", "Shell", `"conversation_id":"sample","cursor_version":"sample",`
	case copilot.Name:
		more = `"timestamp":"2000-01-01T00:00:00Z",`
	}
	cwd, _ := json.Marshal(dir) // a string always encodes
	return fmt.Appendf(nil, `{"hook_event_name":%q,"session_id":"sample",%s"cwd":%s,"tool_name":%q,`+
		`"tool_input":{"command":"git commit -n -m sample"}}`, event, more, cwd, tool)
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
