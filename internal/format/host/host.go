// Package host describes the programs that host coding agents: where their
// settings are, what their hooks send, and what they take for a reply.
package host

import (
	"cmp"
	"slices"
	"strings"
)

// Host is one row of the table.
type Host struct {
	Name string

	Signs        []string // paths that show that a project uses it
	Settings     string   // the committed file that lists its hooks
	Personal     string   // the same, but not meant to be committed
	Flat         bool     // handlers are listed directly, not in matcher groups
	Milliseconds bool     // timeouts are not in seconds
	Plugin       bool     // Settings is a script of errlog's own, not a list of hooks
	Events       []string // those at which errlog is installed
	Instructions Instructions
	MCP          []MCPFile
	Trust        string // what the user must do before it runs new hooks
	// IgnoresReplyAt lists the events after a tool at which it ignores a hook's reply.
	IgnoresReplyAt string
	// InformsBeforeTool is set if a hook that runs before a tool can add context.
	InformsBeforeTool bool

	otherSettings []string // further files that can list or disable hooks
	oldMatcher    string   // the tools that errlog 0.1.0 had its hooks called for
	endSeconds    int      // its limit on a hook at the end of a session, if that is low
	tools         tools
	sent          func(payload fields) bool     // only this host sends such a payload
	likelySent    func(payload fields) bool     // a weaker sign, which --host overrules
	outcome       func(e *Event, result fields) // reads its own way of saying how a command ended
	replies       replies
	sample        string // JSON members that mark Sample's payload as its own
}

// Hook is an event at which a host calls errlog.
type Hook struct {
	Name       string
	Moment     Moment
	Matcher    string // the tools that it is called for; all if empty
	OldMatcher string // the same, as errlog 0.1.0 wrote it
	Seconds    int    // its timeout
}

// Hooks returns the hooks that errlog installs in the host.
func (h Host) Hooks() []Hook {
	var hooks []Hook
	for _, name := range h.Events {
		hook := Hook{Name: name, Moment: momentOf(name), Seconds: 10}
		switch t := h.tools; {
		case strings.HasSuffix(name, "Failure"):
			hook.Matcher = matcher(t.shell)
		case hook.Moment == BeforeTool:
			hook.Matcher, hook.OldMatcher = matcher(t.shell, t.background, t.edit, t.write), h.oldMatcher
		case hook.Moment == AfterTool:
			hook.Matcher, hook.OldMatcher = matcher(t.shell, t.edit, t.write, t.read), h.oldMatcher
		case hook.Moment == SessionEnd:
			hook.Seconds = cmp.Or(h.endSeconds, hook.Seconds)
		}
		hooks = append(hooks, hook)
	}
	return hooks
}

func matcher(tools ...string) string {
	return strings.Join(strings.Fields(strings.Join(tools, " ")), "|")
}

// Instructions names the files that a host reads in place of AGENTS.md.
type Instructions struct {
	File     string
	Imports  bool   // File can include AGENTS.md by an @ line
	Override string // read only if the project has it
	Personal string // read too, and not meant to be committed
}

// MCPFile is where a host lists a project's MCP servers.
type MCPFile struct {
	Name   string
	Key    string // of the list in a JSON file; none for TOML
	Server string // errlog's entry in that list
}

// Installable returns the hosts that have settings to install hooks in.
func Installable() []Host {
	return slices.DeleteFunc(slices.Clone(table), func(h Host) bool { return h.Settings == "" })
}

// Names returns the names of the installable hosts.
func Names() []string {
	var names []string
	for _, h := range Installable() {
		names = append(names, h.Name)
	}
	return names
}

// Named returns a host's row, or the zero Host.
func Named(name string) Host {
	if i := slices.IndexFunc(table, func(h Host) bool { return h.Name == name }); i >= 0 {
		return table[i]
	}
	return Host{}
}

// Files returns the files in which errlog may install the host's hooks.
func (h Host) Files() []string {
	return slices.DeleteFunc([]string{h.Settings, h.Personal}, func(file string) bool { return file == "" })
}

// SettingsFiles returns every file in which some host lists or disables hooks.
func SettingsFiles() []string {
	var files []string
	for _, h := range table {
		files = slices.Concat(files, h.Files(), h.otherSettings)
	}
	return files
}

// GuardEvent is the event that comes before a tool runs.
func (h Host) GuardEvent() string {
	return h.Events[slices.IndexFunc(h.Events, func(name string) bool { return momentOf(name) == BeforeTool })]
}

// detect trusts the payload over the name on the command line, because Cursor
// and Copilot also run the hooks in Claude Code's settings.
func detect(p fields, named string) Host {
	for _, h := range table {
		if h.sent != nil && h.sent(p) {
			return h
		}
	}
	// Claude Code sends no timestamp, so with one it is Copilot that runs its hook.
	borrowed := named == table[0].Name && p.has("timestamp")
	if h := Named(named); h.Name != "" && !borrowed {
		return h
	}
	for _, h := range slices.Backward(table) {
		if h.likelySent != nil && h.likelySent(p) {
			return h
		}
	}
	return table[0]
}
