package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/errlog-dev/errlog/internal/text"
)

// Moment is when in a session a hook runs.
type Moment int

// The moments that errlog tells apart.
const (
	Other Moment = iota
	Start
	BeforeTool
	AfterTool
	TurnEnd
	SessionEnd
)

// Outcome is how a tool call ended.
type Outcome int

// Some hosts do not say how a command ended.
const (
	Unknown Outcome = iota
	Succeeded
	Failed
	Interrupted
)

// Event is a payload in terms common to all hosts.
type Event struct {
	Host       Host
	Name       string // the host's own word for the moment
	Moment     Moment
	Session    string // a subagent has its own
	Dir        string
	Transcript string
	Resumed    bool // the session continues an earlier one, with its context

	Command    string // for a shell tool
	PowerShell bool   // Command is not for a POSIX shell
	Edits      []Edit // for an edit tool; paths are as the host gave them
	Read       string // for a tool that reads a file
	Output     string
	Outcome    Outcome
}

// ReplyIsIgnored reports whether the host throws away what a hook says at this event.
func (e Event) ReplyIsIgnored() bool { return text.Among(e.Name, e.Host.IgnoresReplyAt) }

// fields is one JSON object. Hosts spell the same field in several ways.
type fields map[string]gjson.Result

// object also accepts an object that was sent as a JSON string.
func object(r gjson.Result) fields {
	if r.Type == gjson.String && strings.HasPrefix(r.Str, "{") && json.Valid([]byte(r.Str)) {
		r = gjson.Parse(r.Str)
	}
	return r.Map()
}

func (f fields) first(keys ...string) gjson.Result {
	for _, key := range keys {
		if r := f[key]; r.Type != gjson.Null {
			return r
		}
	}
	return gjson.Result{}
}

func (f fields) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return f[key].Exists() })
}

func (f fields) text(keys ...string) string { return f.first(keys...).Str }

// maxPayload is the most bytes of a payload that are read.
const maxPayload = 64 << 20

// Parse reads a payload, and stops at its last brace, since some hosts leave the
// pipe open. named is the host that the hook was installed for, if known.
func Parse(r io.Reader, named string) (Event, error) {
	limited := &io.LimitedReader{R: r, N: maxPayload}
	// PowerShell can put a second byte order mark before the host's own.
	unmarked := transform.Chain(unicode.BOMOverride(transform.Nop), unicode.BOMOverride(transform.Nop))
	// The decoder also limits the depth, on which gjson would overflow the stack.
	var payload json.RawMessage
	err := json.NewDecoder(transform.NewReader(limited, unmarked)).Decode(&payload)
	switch {
	case err != nil && limited.N == 0:
		return Event{}, errors.New("the payload is over the limit of " + text.Size(maxPayload))
	case err != nil || payload[0] != '{':
		return Event{}, errors.New("the payload is not a JSON object")
	}
	p := fields(gjson.ParseBytes(payload).Map())
	e := Event{
		Host:       detect(p, named),
		Name:       cmp.Or(p.text("hook_event_name", "hookEventName"), unnamedEvent(p)),
		Session:    p.text("conversation_id", "session_id", "sessionId") + p.text("agent_id"),
		Dir:        cmp.Or(p.text("cwd"), p["workspace_roots"].Get("0").Str),
		Transcript: p.text("transcript_path", "transcriptPath"),
		Resumed:    p.text("source") == "resume",
	}
	e.Moment = momentOf(e.Name)
	if e.Moment == BeforeTool || e.Moment == AfterTool {
		e.readCall(p)
	}
	if e.Moment == AfterTool {
		e.readResult(p)
	}
	return e, nil
}

// unnamedEvent tells an event that carries no name, as Copilot's camelCase ones, by its fields.
func unnamedEvent(p fields) string {
	for _, kind := range [][2]string{
		{"toolResult", "postToolUse"}, {"error", "postToolUseFailure"}, {"toolName", "preToolUse"},
		{"tool_response", "PostToolUse"}, {"tool_name", "PreToolUse"},
		{"source", "sessionStart"}, {"stopReason", "agentStop"}, {"reason", "sessionEnd"},
	} {
		if p.has(kind[0]) {
			return kind[1]
		}
	}
	return ""
}

// readResult finds a tool's output, and how it ended, in any host's place for them.
func (e *Event) readResult(p fields) {
	result := p.first("tool_response", "tool_output", "tool_result", "toolResult", "output")
	parts := object(result)
	if len(parts) == 0 {
		e.Output = result.Str
	}
	for _, key := range []string{"llmContent", "textResultForLlm", "text_result_for_llm", "output", "stdout", "stderr"} {
		if parts[key].Str != "" {
			e.Output += parts[key].Str + "\n"
		}
	}
	e.Output += p.text("error", "error_message")

	code := parts.first("exitCode", "exit_code")
	switch {
	case p["is_interrupt"].Bool() || parts["interrupted"].Bool():
		e.Outcome = Interrupted
		return
	case strings.HasSuffix(e.Name, "Failure"), code.Int() != 0, parts["error"].Type != gjson.Null,
		parts.text("resultType", "result_type") == "failure":
		e.Outcome = Failed
		return
	case code.Exists(), strings.Contains(e.Output, " with exit code 0>"):
		e.Outcome = Succeeded
	}
	if e.Host.outcome != nil {
		e.Host.outcome(e, parts)
	}
}
