package host

import (
	"strings"

	"github.com/tidwall/gjson"
)

// errlog's entries in lists of MCP servers.
const (
	server      = `{"command":"errlog","args":["mcp"]}`
	typedServer = `{"type":"stdio","command":"errlog","args":["mcp"]}`
)

// table has a row for each host. Set-up, the reading of payloads, the replies
// and the guard's protected files all come from here. Claude Code is first
// because it is the default.
var table = []Host{{
	Name:              "claude",
	Signs:             []string{".claude"},
	Settings:          ".claude/settings.json",
	Personal:          ".claude/settings.local.json",
	oldMatcher:        "Bash|PowerShell|Edit|Write|MultiEdit|NotebookEdit",
	Instructions:      Instructions{File: "CLAUDE.md", Imports: true, Personal: "CLAUDE.local.md"},
	MCP:               []MCPFile{{Name: ".mcp.json", Key: "mcpServers", Server: server}},
	Events:            []string{"SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"},
	InformsBeforeTool: true,

	tools:   tools{shell: "Bash PowerShell", background: "Monitor", edit: "Edit MultiEdit NotebookEdit", write: "Write", read: "Read"},
	outcome: claudeOutcome,
	replies: nestedReplies,
}, {
	Name:              "codex",
	Signs:             []string{".codex"},
	Settings:          ".codex/hooks.json",
	endSeconds:        3,
	Instructions:      Instructions{Override: "AGENTS.override.md"},
	MCP:               []MCPFile{{Name: ".codex/config.toml"}},
	Trust:             "Codex skips new hooks until you trust the project and approve them in /hooks",
	Events:            []string{"SessionStart", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"},
	InformsBeforeTool: true,

	tools:      tools{shell: "Bash shell exec_command", edit: "apply_patch"},
	likelySent: func(p fields) bool { return p.has("turn_id") },
	replies:    nestedReplies,
	sample:     `"turn_id":"sample",`,
}, {
	Name:         "gemini",
	Signs:        []string{".gemini"},
	Settings:     ".gemini/settings.json",
	Milliseconds: true,
	oldMatcher:   "run_shell_command|write_file|replace",
	Instructions: Instructions{File: "GEMINI.md", Imports: true},
	MCP:          []MCPFile{{Name: ".gemini/settings.json", Key: "mcpServers", Server: server}},
	Events:       []string{"SessionStart", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"},

	tools: tools{shell: "run_shell_command", edit: "replace", write: "write_file", read: "read_file"},
	sent: func(p fields) bool {
		event := p.text("hook_event_name")
		return strings.HasPrefix(event, "Before") || strings.HasPrefix(event, "After")
	},
	outcome: geminiOutcome,
	replies: geminiReplies,
}, {
	Name:           "cursor",
	Signs:          []string{".cursor"},
	Settings:       ".cursor/hooks.json",
	Flat:           true,
	MCP:            []MCPFile{{Name: ".cursor/mcp.json", Key: "mcpServers", Server: typedServer}},
	Events:         []string{"sessionStart", "preToolUse", "postToolUse", "postToolUseFailure", "stop", "sessionEnd"},
	IgnoresReplyAt: "postToolUseFailure afterShellExecution",

	tools:   tools{shell: "Shell", edit: "StrReplace", write: "Write Delete", read: "Read"},
	sent:    func(p fields) bool { return p.has("cursor_version", "conversation_id") },
	replies: cursorReplies,
	sample:  `"conversation_id":"sample","cursor_version":"sample",`,
}, {
	Name:          "copilot",
	Signs:         []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},
	Settings:      ".github/hooks/errlog.json",
	otherSettings: []string{".github/copilot/settings.local.json"},
	Flat:          true,
	Instructions:  Instructions{File: ".github/copilot-instructions.md"},
	MCP:           []MCPFile{{Name: ".vscode/mcp.json", Key: "servers", Server: typedServer}, {Name: ".mcp.json", Key: "mcpServers", Server: server}},
	// VS Code and Copilot CLI both read these spellings of the events.
	Events: []string{"SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SessionEnd"},

	tools:      tools{shell: "Bash powershell", edit: "edit apply_patch", write: "create", read: "view"},
	sent:       func(p fields) bool { return p.has("toolName", "tool_result") || p["timestamp"].Type == gjson.Number },
	likelySent: func(p fields) bool { return p.has("timestamp", "sessionId") },
	outcome:    copilotOutcome,
	replies:    copilotReplies,
	sample:     `"timestamp":"2000-01-01T00:00:00Z",`,
}, {
	Name:     "opencode",
	Signs:    []string{".opencode", "opencode.json", "opencode.jsonc"},
	Settings: ".opencode/plugins/errlog.js",
	Plugin:   true,
	MCP:      []MCPFile{{Name: "opencode.json", Key: "mcp", Server: `{"type":"local","command":["errlog","mcp"]}`}},
	Events:   []string{"SessionStart", "PreToolUse", "PostToolUse"},

	tools:   tools{shell: "bash", edit: "edit apply_patch patch", write: "write", read: "read"},
	replies: pluginReplies,
}, {
	// VS Code has no settings of its own: it runs Copilot CLI's hooks.
	Name:              "vscode",
	InformsBeforeTool: true,

	tools:   vscodeTools,
	sent:    func(p fields) bool { return vscodeTools.kindOf(p.text("tool_name")) != otherTool },
	replies: nestedReplies,
}}

// momentOf knows every host's names for its events.
func momentOf(event string) Moment {
	switch strings.ToLower(event) {
	case "sessionstart":
		return Start
	case "pretooluse", "beforetool", "beforeshellexecution":
		return BeforeTool
	case "posttooluse", "posttoolusefailure", "aftertool", "aftershellexecution":
		return AfterTool
	case "stop", "agentstop", "afteragent":
		return TurnEnd
	case "sessionend":
		return SessionEnd
	}
	return Other
}

// No other host has a tool by one of these names.
var vscodeTools = tools{
	shell: "run_in_terminal runTerminalCommand",
	edit:  "replace_string_in_file multi_replace_string_in_file insert_edit_into_file editFiles",
	write: "create_file",
}

// Claude Code has a separate event for failures, so a result means success.
func claudeOutcome(e *Event, result fields) {
	if len(result) > 0 {
		e.Outcome = Succeeded
	}
}

func geminiOutcome(e *Event, _ fields) {
	exited := strings.Contains(e.Output, "\nExit Code: ") && !strings.Contains(e.Output, "\nExit Code: 0")
	e.Outcome = Succeeded
	if exited || strings.Contains(e.Output, "\nSignal: ") {
		e.Outcome = Failed
	}
	e.Output = strings.Replace(e.Output, "Output: ", "", 1)
}

func copilotOutcome(e *Event, _ fields) {
	if e.Outcome == Unknown && strings.Contains(e.Output, " with exit code ") {
		e.Outcome = Failed
	}
}
