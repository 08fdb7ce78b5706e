// Package transcript finds and reads the session logs of Claude Code and Codex.
// It streams them, and keeps only what is on a list: a person's words, the
// agent's words, the names of changed files, and a command's program and subcommand.
package transcript

import "time"

// The agents whose transcripts can be read.
const (
	Claude = "claude"
	Codex  = "codex"
)

// Role says who a turn comes from.
type Role string

// The roles of a turn.
const (
	User     Role = "user"     // a person's own words, typed or given as an answer
	Approval Role = "approval" // a person accepted the agent's plan
	Brief    Role = "brief"    // what an agent told its subagent
	Agent    Role = "agent"    // the agent's words, reasoning and plans
	Action   Role = "action"   // an edit or a command
)

// Turn is one step of a conversation.
type Turn struct {
	Role  Role
	Text  string
	Files []string // the files that an action changed, as the agent spelled them
}

// Record is one line of a transcript that holds turns.
type Record struct {
	Turns      []Turn
	Dir        string    // the agent's working folder
	Branch     string    // empty when the transcript does not say
	BranchTime time.Time // when Branch was noted, if that was before this record
	Time       time.Time
	Subagent   bool  // the whole transcript is a subagent's
	Start, End int64 // offsets in the uncompressed file
}

// Source is one transcript file.
type Source struct {
	Agent    string
	ID       string // the session's id, which a subagent shares with its parent
	Path     string
	Size     int64
	Modified time.Time
	Expires  time.Time // zero when the agent keeps its transcripts
	Subagent bool
}
