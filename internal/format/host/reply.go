package host

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// ExitDeny is the exit code that every host takes for a denial.
const ExitDeny = 2

// Reply is everything that the hook's process gives back. The zero Reply says nothing.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

// replies holds a host's two forms of reply, as JSON in which EVENT and TEXT stand for strings.
type replies struct {
	deny, inform string
	denyExit     int
}

const (
	denial       = `"permissionDecision":"deny","permissionDecisionReason":TEXT`
	context      = `"additionalContext":TEXT`
	nestedDenial = `"hookSpecificOutput":{"hookEventName":EVENT,` + denial + `}`
	nestedInform = `"hookSpecificOutput":{"hookEventName":EVENT,` + context + `}`
)

var (
	nestedReplies = replies{deny: nestedDenial, inform: nestedInform, denyExit: ExitDeny}
	geminiReplies = replies{deny: `"decision":"deny","reason":TEXT`, inform: nestedInform, denyExit: ExitDeny}
	pluginReplies = replies{deny: `"denial":TEXT`, inform: `"context":TEXT`}
	// Cursor and Copilot CLI read the reason only from a hook that exits 0.
	cursorReplies = replies{deny: `"permission":"deny","agent_message":TEXT,"user_message":TEXT`, inform: `"additional_context":TEXT`}
	// VS Code runs the same hooks with nearly the same payloads, so both forms are sent.
	copilotReplies = replies{deny: denial + "," + nestedDenial, inform: context + "," + nestedInform}
)

// Deny stops the tool call.
func (e Event) Deny(reason string) Reply {
	return Reply{Stdout: e.fill(e.Host.replies.deny, reason), Stderr: reason + "\n", Exit: e.Host.replies.denyExit}
}

// Inform adds text to what the model reads. It approves nothing.
func (e Event) Inform(text string) Reply {
	if text == "" {
		return Reply{}
	}
	return Reply{Stdout: e.fill(e.Host.replies.inform, text)}
}

func (e Event) fill(form, text string) string {
	return "{" + strings.NewReplacer("EVENT", quote(e.Name), "TEXT", quote(text)).Replace(form) + "}\n"
}

// quote writes a JSON string in ASCII, which Windows PowerShell passes on unchanged in any code page.
func quote(s string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		switch {
		case unit == '"' || unit == '\\':
			b.WriteString(`\` + string(rune(unit)))
		case unit == '\n':
			b.WriteString(`\n`)
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&b, `\u%04x`, unit)
		default:
			b.WriteByte(byte(unit))
		}
	}
	return `"` + b.String() + `"`
}
