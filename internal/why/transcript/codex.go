package transcript

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/text"
)

// codex reads Codex's rollouts. They hold the dialogue up to twice, as model
// traffic and as events, and either may be missing: both are read, and a turn
// that repeats one from the other stream is dropped.
type codex struct {
	dir, branch string
	began       time.Time
	subagent    bool
	asked       map[string]bool // the calls that a person answers, by id

	thread    string    // the rollout's id
	inherited bool      // the lines are those of the thread that this one was forked from
	last      time.Time // of the line before
	hasEvents bool      // the user's words come as events, which the host adds less to than to model traffic

	recent []echo // the last few turns that have not been repeated yet
}

type echo struct {
	said  string
	event bool
}

func (c *codex) parse(line gjson.Result) Record {
	payload, kind, at := line.Get("payload"), line.Get("type").Str, timeOf(line.Get("timestamp"))
	if c.inherited && c.isOwn(payload, at) {
		c.inherited = false
	}
	c.last = at
	var record Record
	switch {
	case kind == "session_meta" && c.began.IsZero() && c.thread == "":
		c.thread, c.began = payload.Get("id").Str, at
		c.dir, c.branch = payload.Get("cwd").Str, payload.Get("git.branch").Str
		c.subagent = payload.Get("source.subagent").Exists()
	case kind == "session_meta":
		c.inherited = payload.Get("id").Str != c.thread
	case c.inherited:
	case kind == "turn_context":
		c.dir = cmp.Or(payload.Get("cwd").Str, c.dir)
	case kind == "response_item":
		c.response(&record, payload)
	case kind == "event_msg":
		c.event(&record, payload)
	}
	record.Turns = slices.DeleteFunc(record.Turns, func(t Turn) bool { return c.repeats(t, kind == "event_msg") })
	record.Dir, record.Branch, record.BranchTime, record.Time, record.Subagent = c.dir, c.branch, c.began, at, c.subagent
	return record
}

// isOwn reports whether a line of a fork comes after the copy of its parent's
// history. Ids of version 7 sort by time, so the fork's own turns have ids above
// its own. Failing that, the copy is written in one go, and a pause ends it.
func (c *codex) isOwn(payload gjson.Result, at time.Time) bool {
	byTime := func(id string) bool { return len(id) == 36 && id[14] == '7' }
	if turn := payload.Get("turn_id").Str; byTime(turn) && byTime(c.thread) {
		return turn > c.thread
	}
	return at.Sub(c.last) >= time.Second
}

func (c *codex) repeats(t Turn, event bool) bool {
	// One stream gives a patch's files from the working folder, and the other in full.
	var names []string
	for _, file := range t.Files {
		names = append(names, filepath.Base(file))
	}
	slices.Sort(names)
	said := string(t.Role) + t.Text + strings.Join(names, "\n")
	if i := slices.Index(c.recent, echo{said, !event}); i >= 0 {
		c.recent = slices.Delete(c.recent, i, i+1)
		return true
	}
	c.recent = append(c.recent[max(0, len(c.recent)-7):], echo{said, event})
	return false
}

func (c *codex) speech(record *Record, message string) {
	if c.subagent {
		record.addSpeech(Brief, message)
	} else {
		record.addSpeech(User, message)
	}
}

func (c *codex) response(record *Record, item gjson.Result) {
	switch item.Get("type").Str {
	case "message":
		switch item.Get("role").Str {
		case "user":
			for _, part := range item.Get("content").Array() {
				if !c.hasEvents {
					c.speech(record, part.Str+part.Get("text").Str)
				}
			}
		case "assistant":
			record.add(Agent, textOf(item.Get("content")))
		}
	case "reasoning":
		record.add(Agent, textOf(item.Get("summary")))
	case "custom_tool_call":
		record.addEdit(patchedFiles(item.Get("input").Str)...)
		if item.Get("name").Str == "exec" {
			record.addCommand(scriptCommands(item.Get("input").Str))
		}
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
	case "task_started":
		c.hasEvents = true
	case "patch_apply_end":
		if event.Get("success").Bool() {
			record.addEdit(changedFiles(event.Get("changes"))...)
		}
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
			record.addEdit(changedFiles(item.Get("changes"))...)
		}
	}
}

// commandOf returns a command given as text or as a list of words, less the shell that wraps it.
func commandOf(command gjson.Result) string {
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	switch {
	case !command.IsArray():
		return command.Str
	case len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c"):
		return words[2]
	}
	return text.ShellJoin(words)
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

// changedFiles reads a list of changes with paths, or an object keyed by path.
func changedFiles(changes gjson.Result) (files []string) {
	changes.ForEach(func(key, change gjson.Result) bool {
		files = append(files, key.Str+change.Get("path").Str)
		return true
	})
	return files
}

var execCall = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`tools\.\w+\(\s*\{[^{}]*?\b(?:cmd|command)"?\s*:\s*(?:("(?:[^"\\]|\\.)*")|['\x60]([\w ./-]*))`)
})

// scriptCommands finds the shell commands in the JavaScript that the exec tool
// takes. Of a string that is not in double quotes, it reads only the first plain words.
func scriptCommands(script string) string {
	var commands []string
	for _, match := range execCall().FindAllStringSubmatch(script, -1) {
		commands = append(commands, gjson.Parse(match[1]).Str+match[2])
	}
	return strings.Join(commands, "\n")
}
