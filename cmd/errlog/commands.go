package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/errlog-dev/errlog/internal/text/hint"
)

// The groups of --help.
const (
	groupErrors  = "Log"
	groupRecall  = "Find"
	groupGate    = "Check"
	groupRecords = "Record"
	groupSetup   = "Set up"
)

// model is a pointer to a struct with kong's tags: a projectCommand, a command
// with a Run(*app) error method, or a set of subcommands.
type model any

type command struct {
	name  string // two words for a hook: "hook commit-msg"
	group string // none for a command that only programs call
	help  string
	model func() model
	// raw, if set, is run in place of kong, and returns the exit code.
	raw func(a *app, args []string) int
}

// commands is in the order of --help.
func commands() []command {
	return []command{
		{name: "add", group: groupErrors, help: "Log an error with its cause.", model: modelOf[addCmd]},
		{name: "prove", group: groupErrors, help: "Show that a fix's tests fail without it, and record them.", model: modelOf[proveCmd]},
		{name: "resolve", group: groupErrors, help: "Record an entry's fix, and the files that it changes.", model: modelOf[resolveCmd]},
		{name: "reopen", group: groupErrors, help: "Record that an error has come back.", model: modelOf[reopenCmd]},
		{name: "edit", group: groupErrors, help: "Change an entry.", model: modelOf[editCmd]},
		{name: "archive", group: groupErrors, help: "Move old FIXED entries to the archive section.", model: modelOf[archiveCmd]},
		{name: "import", group: groupErrors, help: "Bring in a log that another tool or a person kept.", model: modelOf[importCmd]},

		{name: "start", group: groupRecall, help: "Print the health, open errors, lessons and latest note.", model: modelOf[startCmd]},
		{name: "search", group: groupRecall, help: "Find errors, work notes and decisions by meaning.", model: modelOf[searchCmd]},
		{name: "context", group: groupRecall, help: "Show the errors and decisions that concern some files.", model: modelOf[contextCmd]},
		{name: "recall", group: groupRecall, help: "Find the logged entry for a failure's output.", model: modelOf[recallCmd]},
		{name: "list", group: groupRecall, help: "List the entries.", model: modelOf[listCmd]},
		{name: "show", group: groupRecall, help: "Show an entry, with the commits that name it.", model: modelOf[showCmd]},
		{name: "stats", group: groupRecall, help: "Count the entries, and give the report's headlines.", model: modelOf[statsCmd]},
		{name: "report", group: groupRecall, help: "Write a page on where the bugs are, and how fixes hold.", model: modelOf[reportCmd]},
		{name: "lessons", group: groupRecall, help: "Group errors by cause, and say what they teach.", model: modelOf[lessonsCmd]},

		{name: "lint", group: groupGate, help: "Check the log and the why-packs (the default command).", model: modelOf[lintCmd]},
		{name: "check", group: groupGate, help: "Judge every commit of a range, or uncommitted work.", model: modelOf[checkCmd]},
		{name: "check-commit", group: groupGate, help: "Judge a commit message in a file.", model: modelOf[checkCommitCmd]},
		{name: "has-entry", group: groupGate, help: "Exit 0 only if this error is logged.", model: modelOf[hasEntryCmd]},

		{name: "work", group: groupRecords, help: "Keep notes on what was changed, and why.", model: modelOf[workCmd]},
		{name: "why", group: groupRecords, help: "Distill decisions from agents' transcripts.", model: modelOf[whyCmd]},

		{name: "init", group: groupSetup, help: "Write the log and install the gate in this repository.", model: modelOf[initCmd]},
		{name: "doctor", group: groupSetup, help: "Check that the gate and the agent hooks are live.", model: modelOf[doctorCmd]},
		{name: "uninstall", group: groupSetup, help: "Remove what init installed, and keep the records.", model: modelOf[uninstallCmd]},
		{name: "demo", group: groupSetup, help: "Watch the gate at work in a temporary repository.", model: modelOf[demoCmd]},
		{name: "mcp", group: groupSetup, help: "Serve the records to an MCP client, over stdio.", model: modelOf[mcpCmd]},
		{name: "completion", group: groupSetup, help: "Print a completion script for bash, zsh or fish.", model: modelOf[completionCmd]},

		{name: "help", help: "List the commands.", model: modelOf[helpCmd]},
		{name: "hook agent", help: "Answer a coding agent's hook.", raw: hookAgent},
		{name: "hook commit-msg", help: "Judge the commit that git is making.", model: modelOf[commitMsgCmd]},
		{name: "hook link-notes", help: "Link an edited message to the new work notes, where there is no gate.", model: modelOf[linkNotesCmd]},
		{name: "hook merge", help: "Merge two versions of a log, a work log or a why-pack.", model: modelOf[mergeCmd]},
		{name: "hook pre-push", help: "Judge the commits that git is pushing.", model: modelOf[prePushCmd]},
		{name: "hook pre-receive", help: "Judge the commits that a server is receiving.", model: modelOf[preReceiveCmd]},
		{name: "hook prepare-commit-msg", help: "Link the commit to the new work notes.", model: modelOf[prepareCommitMsgCmd]},
		{name: "version", help: "Print the version.", model: modelOf[versionCmd]},
	}
}

// modelOf is a command's model function. A command may declare more flags than its tags do.
func modelOf[T any]() model {
	m := model(new(T))
	if flags, ok := m.(interface{ declare() }); ok {
		flags.declare()
	}
	return m
}

// listed is the commands that people type.
func listed() []command {
	return slices.DeleteFunc(commands(), func(c command) bool { return c.group == "" })
}

// route finds the command that args name, and returns the other arguments.
func route(args []string) (command, []string, error) {
	name, rest := takeWord(respell(args))
	asksHelp := slices.Contains(rest, "--help") || slices.Contains(rest, "-h")
	if name == "hook" {
		var hook string
		hook, rest = takeWord(rest)
		name = strings.TrimSpace("hook " + hook)
	}
	// With alias grepathy='errlog why' or alias ailog='errlog work', version and help come after the group's name.
	if (name == "why" || name == "work") && len(rest) == 1 {
		switch rest[0] {
		case "version", "--version", "-v":
			name, rest = "version", nil
		case "help":
			rest = []string{"--help"}
		}
	}
	switch {
	case name == "help" && len(rest) > 0 && !asksHelp:
		return route(append(rest, "--help"))
	case asksHelp && (name == "" || name == "hook"):
		name, rest = "help", nil
	case name == "":
		name = "lint"
	}
	for _, c := range commands() {
		if c.name == name {
			return c, rest, nil
		}
	}
	return command{}, nil, hint.Add(usagef("unknown command %q%s", name, didYouMean(name)), "see errlog --help")
}

// parse is kong's Parse, but refuses a last flag that lacks its value. Since
// values may start with a dash, kong would take the end of the line for "".
func parse(parser *kong.Kong, args []string) (*kong.Context, error) {
	ctx, err := parser.Parse(args)
	if failed, ok := errors.AsType[*kong.ParseError](err); ok {
		ctx = failed.Context
	}
	for i := 0; ctx != nil && i < len(args) && args[i] != "--"; i++ {
		takesValue := slices.ContainsFunc(ctx.Flags(), func(f *kong.Flag) bool {
			return !f.IsBool() && (args[i] == "--"+f.Name || f.Short != 0 && args[i] == "-"+string(f.Short))
		})
		if takesValue && i == len(args)-1 {
			return nil, fmt.Errorf("%s needs a value", args[i])
		} else if takesValue {
			i++
		}
	}
	return ctx, err
}

// didYouMean is kong's guess at a mistyped command, if it has one.
func didYouMean(name string) string {
	var options []kong.Option
	for _, c := range listed() {
		options = append(options, kong.DynamicCommand(c.name, "", "", &struct{}{}))
	}
	_, err := kong.Must(&struct{}{}, options...).Parse([]string{name})
	if _, guess, ok := strings.Cut(fmt.Sprint(err), ", did you mean"); ok {
		return "; did you mean" + guess
	}
	return ""
}

// takeWord removes the first argument that is neither a flag nor the value of --log.
func takeWord(args []string) (word string, rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--log" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i], slices.Concat(args[:i], args[i+1:])
		}
	}
	return "", args
}
