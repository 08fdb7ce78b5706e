// Package host speaks the hook protocols of coding agents' hosts. It turns a
// payload into an Event, and a denial or some context into that host's reply.
package host

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// ExitDeny is the exit code that every host takes for a denial.
const ExitDeny = 2

// Host is what sets one host's replies apart from the others'.
type Host struct {
	Name string
	// Early reports whether context can be added before a tool runs.
	Early bool

	denyExit int
	deny     func(event, reason string) reply
	context  func(event, text string) reply
}

var (
	claude = Host{"claude", true, ExitDeny, nestedDenial, nestedContext}
	codex  = Host{"codex", true, ExitDeny, nestedDenial, nestedContext}
	vscode = Host{"vscode", true, ExitDeny, nestedDenial, nestedContext}
	gemini = Host{"gemini", false, ExitDeny,
		func(_, reason string) reply { return reply{Decision: "deny", Reason: reason} },
		nestedContext}
	// These two read the reason only from the JSON of a hook that exits 0.
	cursor = Host{"cursor", false, 0,
		func(_, reason string) reply {
			return reply{Permission: "deny", AgentMessage: reason, UserMessage: reason}
		},
		func(_, text string) reply { return reply{CursorContext: text} }}
	// Copilot CLI shares its hook files with VS Code, and under those files
	// nearly its payloads, so it is answered in both forms.
	copilot = Host{"copilot", false, 0,
		func(event, reason string) reply { return flatten(nestedDenial(event, reason)) },
		func(event, text string) reply { return flatten(nestedContext(event, text)) }}
)

// detect trusts the payload over the name on the command line, because Cursor
// and Copilot also run the hooks in Claude Code's settings.
func detect(p fields, named string) Host {
	has := func(key string) bool { return p[key].Exists() }
	switch event := p.text("hook_event_name"); {
	case has("cursor_version") || has("conversation_id"):
		return cursor
	case toolOf(p.text("tool_name")).vscode:
		return vscode
	case has("toolName") || has("tool_result") || p["timestamp"].Type == gjson.Number:
		return copilot
	case strings.HasPrefix(event, "Before") || strings.HasPrefix(event, "After"):
		return gemini
	}
	for _, h := range []Host{claude, codex, gemini, cursor, copilot, vscode} {
		if h.Name == named && (h.Name != claude.Name || !has("timestamp")) {
			return h
		}
	}
	switch {
	case has("timestamp") || has("sessionId"):
		return copilot
	case has("turn_id"):
		return codex
	}
	return claude
}

// Reply is everything that the hook's process gives back. The zero Reply says nothing.
type Reply struct {
	Stdout, Stderr string
	Exit           int
}

// Deny stops the tool call.
func (e Event) Deny(reason string) Reply {
	return Reply{e.Host.deny(e.Name, reason).String(), reason + "\n", e.Host.denyExit}
}

// Inform adds text to what the model reads. It approves nothing.
func (e Event) Inform(text string) Reply {
	if text == "" {
		return Reply{}
	}
	return Reply{Stdout: e.Host.context(e.Name, text).String()}
}

// reply has the fields of every host's form; each host fills in its own.
type reply struct {
	verdict
	Specific      *verdict `json:"hookSpecificOutput,omitempty"`
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	Permission    string   `json:"permission,omitempty"`
	AgentMessage  string   `json:"agent_message,omitempty"`
	UserMessage   string   `json:"user_message,omitempty"`
	CursorContext string   `json:"additional_context,omitempty"`
}

type verdict struct {
	Event    string `json:"hookEventName,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

func nestedDenial(event, reason string) reply {
	return reply{Specific: &verdict{Event: event, Decision: "deny", Reason: reason}}
}

func nestedContext(event, text string) reply {
	return reply{Specific: &verdict{Event: event, Context: text}}
}

// flatten repeats the nested fields at the top level.
func flatten(r reply) reply {
	r.verdict = *r.Specific
	r.Event = ""
	return r
}

func (r reply) String() string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(r) // strings always encode
	return b.String()
}
