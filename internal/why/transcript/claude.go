package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// claude reads Claude Code's records.
type claude struct {
	dir, branch string
	subagent    bool
	asked       map[string]Role // the tool calls that a person answers, by id
	queued      []string        // the messages typed mid-turn, which a later record may repeat
}

func (c *claude) parse(line gjson.Result) Record {
	// One pass over the line: it may be long, and each Get would search it again.
	field := line.Map()
	c.dir = cmp.Or(field["cwd"].Str, c.dir)
	// During a rebase it is HEAD, and the work is still the branch's.
	if branch := field["gitBranch"]; branch.Exists() && branch.Str != "HEAD" {
		c.branch = branch.Str
	}
	speaker := User
	if c.subagent || field["isSidechain"].Bool() {
		speaker = Brief
	}
	record := Record{Dir: c.dir, Branch: c.branch, Time: timeOf(field["timestamp"]), Subagent: c.subagent}
	content, attachment := field["message"].Get("content"), field["attachment"] // plain text is a list of one
	switch kind := field["type"].Str; {
	case field["isMeta"].Bool() || field["isCompactSummary"].Bool() || speaker == User && !byPerson(field["origin"]):
	case kind == "user" && field["planContent"].Str != "":
		record.add(Approval, "approved this plan:\n"+field["planContent"].Str)
	case kind == "user":
		for _, block := range content.Array() {
			c.userBlock(&record, speaker, block)
		}
	case kind == "assistant":
		for _, block := range content.Array() {
			c.agentBlock(&record, block)
		}
	case kind == "queue-operation" && field["operation"].Str == "enqueue":
		c.enqueue(&record, speaker, textOf(field["content"]))
	case kind == "attachment" && attachment.Get("type").Str == "queued_command":
		if mode := attachment.Get("commandMode").Str; (mode == "" || mode == "prompt") && byPerson(attachment.Get("origin")) {
			c.say(&record, speaker, textOf(attachment.Get("prompt")))
		}
	}
	return record
}

// byPerson reads the origin that newer versions give a message.
func byPerson(origin gjson.Result) bool { return cmp.Or(origin.Get("kind").Str, "human") == "human" }

// enqueue takes a message that was typed while the agent worked. Some versions
// record it nowhere else. A slash command or a shell command is left for its own record.
func (c *claude) enqueue(record *Record, speaker Role, message string) {
	if strings.HasPrefix(message, "/") || strings.HasPrefix(message, "!") {
		return
	}
	record.addSpeech(speaker, message)
	if len(record.Turns) > 0 {
		c.queued = append(c.queued, typed(message))
	}
}

// say adds a message, unless enqueue has added it already.
func (c *claude) say(record *Record, speaker Role, message string) {
	said := typed(message)
	if i := slices.Index(c.queued, said); i >= 0 {
		c.queued = c.queued[i+1:]
		return
	}
	if said != "" {
		c.queued = nil // the queue is worked off before anything new is read
	}
	record.addSpeech(speaker, message)
}

func (c *claude) userBlock(record *Record, speaker Role, block gjson.Result) {
	switch block.Get("type").Str {
	case "text":
		c.say(record, speaker, block.Get("text").Str)
	case "tool_result":
		c.toolResult(record, block)
	default:
		c.say(record, speaker, block.Str)
	}
}

// toolResult keeps the results that carry a person's choice, and no other.
func (c *claude) toolResult(record *Record, block gjson.Result) {
	id := block.Get("tool_use_id").Str
	role := c.asked[id]
	delete(c.asked, id)
	if role == "" && !strings.Contains(block.Raw, `"User has a`) && !strings.Contains(block.Raw, `"The user doesn`) {
		return
	}
	text := withoutBlocks(textOf(block.Get("content")))
	switch {
	case strings.HasPrefix(text, "The user doesn't want to proceed"):
		_, said, _ := strings.Cut(text, "the user said:")
		record.add(User, "(refused the last step) "+typed(said))
	case block.Get("is_error").Bool():
	case role != "":
		record.add(role, text)
	case strings.HasPrefix(text, "User has answered your question"):
		record.add(User, text)
	case strings.HasPrefix(text, "User has approved your plan"):
		record.add(Approval, text)
	}
}

func (c *claude) agentBlock(record *Record, block gjson.Result) {
	switch kind := block.Get("type").Str; kind {
	case "text", "thinking":
		record.add(Agent, block.Get(kind).Str)
	case "tool_use":
		input := block.Get("input")
		switch block.Get("name").Str {
		case "Edit", "MultiEdit", "Write":
			record.addEdit(input.Get("file_path").Str)
		case "NotebookEdit":
			record.addEdit(input.Get("notebook_path").Str)
		case "Bash":
			record.addCommand(input.Get("command").Str)
		case "PowerShell":
			record.addCommand(leadingWords(input.Get("command").Str))
		case "AskUserQuestion":
			c.asked[block.Get("id").Str] = User
			record.add(Agent, questions(input))
		case "ExitPlanMode":
			c.asked[block.Get("id").Str] = Approval
			record.add(Agent, input.Get("plan").Str)
		}
	default:
		record.add(Agent, block.Str)
	}
}

// questions lists what the agent asked, with the choices that it offered.
func questions(input gjson.Result) string {
	var lines []string
	for _, q := range input.Get("questions").Array() {
		lines = append(lines, q.Get("question").Str)
		for _, option := range q.Get("options.#.label").Array() {
			lines = append(lines, "- "+option.Str)
		}
	}
	return strings.Join(lines, "\n")
}
