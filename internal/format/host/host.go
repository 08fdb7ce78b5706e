// Package host describes the programs that host coding agents: where their
// settings are, what their hooks send, and what they take for a reply.
package host

import (
	"cmp"
	"slices"
	"time"
)

// Host is one row of the table.
type Host struct {
	Name string

	Signs        []string // paths that show that a project uses it
	Settings     string   // the committed file that lists its hooks
	Personal     string   // the same, but not meant to be committed
	Flat         bool     // handlers are listed directly, not in matcher groups
	Milliseconds bool     // timeouts are not in seconds
	PerShell     bool     // a handler has one command for Bash and one for PowerShell
	Hooks        []Hook
	Instructions Instructions
	MCP          []MCPFile
	Trust        string // what the user must do before it runs new hooks
	// InformsBeforeTool is set if a hook that runs before a tool can add context.
	InformsBeforeTool bool

	otherSettings []string // further files that can list or disable hooks
	otherEvents   []Hook   // events that are answered, but not installed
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
	MaxSeconds int    // the host's limit on the timeout, if it is a low one
}

// Timeout is how long the host is told to wait.
func (h Hook) Timeout() time.Duration { return time.Duration(cmp.Or(h.MaxSeconds, 10)) * time.Second }

// Instructions names the files that a host reads in place of AGENTS.md.
type Instructions struct {
	File     string
	Imports  bool   // File can include AGENTS.md by an @ line
	Override string // read only if the project has it
	Personal string // read too, and not meant to be committed
}

// MCPFile is where a host lists a project's MCP servers.
type MCPFile struct {
	Name  string
	Key   string // of the list in a JSON file; none for TOML
	Typed bool   // the host wants the transport named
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

// HookAt returns the host's first hook at a moment.
func (h Host) HookAt(m Moment) Hook {
	return h.Hooks[slices.IndexFunc(h.Hooks, func(hook Hook) bool { return hook.Moment == m })]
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
