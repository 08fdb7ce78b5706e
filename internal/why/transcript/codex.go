package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// codex reads Codex's rollouts. They hold the dialogue up to twice, as model
// traffic and as events, and either may be missing: both are read, and a turn
// that repeats one from the other stream is dropped.
type codex struct {
	dir, branch string
	began       time.Time
	subagent    bool
	asked       map[string]bool // the calls that a person answers, by id

	recent []echo // the last few turns that have not been repeated yet
}

type echo struct {
	said  string
	event bool
}

func (c *codex) parse(line gjson.Result) Record {
	payload := line.Get("payload")
	var record Record
	kind := line.Get("type").Str
	switch kind {
	case "session_meta":
		c.branch, c.began = payload.Get("git.branch").Str, timeOf(line.Get("timestamp"))
		c.subagent = payload.Get("source.subagent").Exists()
		fallthrough
	case "turn_context":
		c.dir = cmp.Or(payload.Get("cwd").Str, c.dir)
	case "response_item":
		c.response(&record, payload)
	case "event_msg":
		c.event(&record, payload)
	}
	record.Turns = slices.DeleteFunc(record.Turns, func(t Turn) bool { return c.repeats(t, kind == "event_msg") })
	record.Dir, record.Branch, record.BranchTime, record.Time = c.dir, c.branch, c.began, timeOf(line.Get("timestamp"))
	return record
}

func (c *codex) repeats(t Turn, event bool) bool {
	said := string(t.Role) + t.Text + strings.Join(t.Files, "\n")
	if i := slices.Index(c.recent, echo{said, !event}); i >= 0 {
		c.recent = slices.Delete(c.recent, i, i+1)
		return true
	}
	c.recent = append(c.recent[max(0, len(c.recent)-7):], echo{said, event})
	return false
}

func (c *codex) speech(record *Record, text string) {
	text = strings.TrimSpace(withoutTags(text, "environment_context", "user_instructions", "turn_aborted",
		"user_shell_command", "skill", "subagent_notification"))
	switch {
	case strings.HasPrefix(text, "# AGENTS.md instructions"):
	case c.subagent:
		record.add(Brief, text)
	default:
		record.add(User, text)
	}
}

func (c *codex) response(record *Record, item gjson.Result) {
	switch item.Get("type").Str {
	case "message":
		switch item.Get("role").Str {
		case "user":
			for _, part := range item.Get("content").Array() {
				c.speech(record, part.Str+part.Get("text").Str)
			}
		case "assistant":
			record.add(Agent, textOf(item.Get("content")))
		}
	case "reasoning":
		record.add(Agent, textOf(item.Get("summary")))
	case "custom_tool_call":
		record.addEdit(patchedFiles(item.Get("input").Str)...)
	case "function_call":
		args := gjson.Parse(item.Get("arguments").Str)
		if item.Get("name").Str == "request_user_input" {
			c.asked[item.Get("call_id").Str] = true
			record.add(Agent, questions(args))
			return
		}
		command := args.Get("cmd").Str + commandOf(args.Get("command"))
		if files := patchedFiles(command + args.Get("input").Str); len(files) > 0 {
			record.addEdit(files...)
		} else {
			record.addCommand(command)
		}
	case "function_call_output":
		if id := item.Get("call_id").Str; c.asked[id] {
			delete(c.asked, id)
			record.add(User, textOf(item.Get("output")))
		}
	}
}

func (c *codex) event(record *Record, event gjson.Result) {
	switch event.Get("type").Str {
	case "user_message":
		c.speech(record, event.Get("message").Str)
	case "agent_message":
		record.add(Agent, event.Get("message").Str)
	case "item_completed":
		switch item := event.Get("item"); item.Get("type").Str {
		case "UserMessage":
			c.speech(record, textOf(item.Get("content")))
		case "AgentMessage":
			record.add(Agent, textOf(item.Get("content")))
		case "Plan":
			record.add(Agent, item.Get("text").Str)
		case "CommandExecution":
			record.addCommand(commandOf(item.Get("command")))
		case "FileChange":
			// The changes are a list with paths, or an object keyed by path.
			var files []string
			item.Get("changes").ForEach(func(key, change gjson.Result) bool {
				files = append(files, key.Str+change.Get("path").Str)
				return true
			})
			record.addEdit(files...)
		}
	}
}

// commandOf returns a command given as text or as a list of words, less the shell that wraps it.
func commandOf(command gjson.Result) string {
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return strings.Join(words, " ")
}

func patchedFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, prefix := range [...]string{"*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "} {
			if file, ok := strings.CutPrefix(line, prefix); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}
