package gate

import (
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
)

// Stage is how far a change has got on its way into history.
type Stage int

const (
	// Committed is a finished commit, as in a range or a push.
	Committed Stage = iota
	// Staged is the commit that git is making, as the commit-msg hook sees it.
	Staged
	// Uncommitted is the work tree. It has no message yet.
	Uncommitted
	// MessageOnly is a message with no change, which is taken to be one to code.
	MessageOnly
)

// Commit is the facts that the gate judges.
type Commit struct {
	Stage   Stage
	Message Message
	Author  Author
	Time    time.Time // when it was authored
	Parents []Parent
	// Changes are the differences from the first parent.
	Changes []Change
	// Reverting is true of a work tree in the middle of git revert.
	Reverting bool
	// Earlier are the commits before this one in its range, oldest first.
	Earlier []Stored
	// Only, if set, limits the report to these files. The other changes still tell a line that moved from one that went.
	Only []string

	// Base, if set, is the settings where the commit is to land, which it must pass as well as its own.
	Base *Settings

	// Log is the log after the commit. A file that did not change is the same *entry.File as in its parent's.
	Log entry.Log
	// ExpectsLog is true once the project has taken up errlog, so that deleting the log switches nothing off.
	ExpectsLog bool
	// Unversioned is true of a log that git ignores, of which no earlier state is known.
	Unversioned bool
	// Linted, if set, is Verdict.Linted of another commit. What the log shares with it is not linted again.
	Linted *entry.File

	// Repo answers what is too costly to gather for every commit. Without it, no file's contents are judged.
	Repo Repo
	// Fixes are the linked commits. It is nil if there are none.
	Fixes Fixes
	// MissingHistory says why Fixes may lack some, as in "this clone is shallow".
	MissingHistory string
	// Shallow is true of a clone that may lack the commit at which two branches parted.
	Shallow bool
}

// Author is who wrote a commit.
type Author struct{ Name, Email string }

// Parent is a commit that the judged one builds on.
type Parent struct {
	ID  string
	Log entry.Log
	// Settings is nil if the parent is from before errlog, or its settings cannot be read.
	Settings *Settings
	// Changes are the differences from this parent to the commit.
	Changes []Change
}

// Change is one changed path. The paths differ in a rename. The ids are git's
// for the contents, and empty where that side is absent or is no regular file.
type Change struct {
	OldPath, Path string
	OldID, ID     string
	// If the path is a submodule that moves, these are its commits.
	OldSubmodule, Submodule string
}

// Edit is a changed file's contents. A side that does not exist is empty.
type Edit = undo.Edit

// Stored is a commit's id, its whole message and its first parent.
type Stored struct{ ID, Message, Parent string }

// Repo is the repository around a commit. A look-up that fails gives nothing; whoever
// supplied the Repo keeps the error, and reports it in place of the verdict.
type Repo interface {
	// Edits reads both sides of changes. It leaves out binary and very large files.
	Edits(changes []Change) []Edit
	// TooLarge lists the text files that Edits has left out for their size.
	TooLarge() []string
	// File is the text of a file in a commit.
	File(commit, path string) string
	// HasText reports whether any file of a commit has a text. It reads them all, so ask seldom.
	HasText(commit, text string) bool
	// Blob is the text of a record, named by its id or as COMMIT:PATH. It may be as large as a log.
	Blob(name string) string
	// Log is the log as a commit had it.
	Log(commit string) entry.Log
	// Message is a commit's whole message.
	Message(commit string) string
	// MergeBases lists the latest ancestors that two commits share.
	MergeBases(a, b string) []Parent
	// Unmerged lists the commits that a rebase could still rewrite, oldest first.
	Unmerged() []Stored
	// Unstaged is the log in the work tree.
	Unstaged() Unstaged
}

// Unstaged is the log in the work tree, and what may have kept it out of a commit.
type Unstaged struct {
	Log entry.Log
	// NamedPaths is true under git commit PATH, which leaves out what was staged.
	NamedPaths bool
	// Symlink is true if the log's main file is a symbolic link.
	Symlink bool
	// LastFailure is the message of a command that failed lately, which errlog add can log.
	LastFailure string
}

// Fixes finds linked commits. Its look-ups fail as Repo's do.
type Fixes interface {
	// Find is quick, and lists the links on any branch that are filed under one of the lines.
	Find(lines []undo.Key) []*Link
	// Touching is Find for the links that changed one of the files.
	Touching(paths []string) []*Link
	// Related lists, oldest first, those of the links that a commit reaches. With them come the other links
	// in its history that name their entries in the log, or any of these entries, and the reverts of all.
	Related(commit string, log entry.Log, links []*Link, entries []*entry.Entry) []*Link
}

type noRepo struct{}

func (noRepo) Edits([]Change) []Edit           { return nil }
func (noRepo) File(_, _ string) string         { return "" }
func (noRepo) HasText(_, _ string) bool        { return false }
func (noRepo) Log(string) entry.Log            { return nil }
func (noRepo) Message(string) string           { return "" }
func (noRepo) MergeBases(_, _ string) []Parent { return nil }
func (noRepo) TooLarge() []string              { return nil }
func (noRepo) Blob(string) string              { return "" }
func (noRepo) Unmerged() []Stored              { return nil }
func (noRepo) Unstaged() Unstaged              { return Unstaged{} }
