package hooks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/templates"
)

// Events is a set of moments at which an agent host calls errlog.
type Events int

const (
	// Memory is the start of a session, and before and after each tool.
	Memory Events = 1 << iota
	// TurnEnd is the end of a turn and of a session.
	TurnEnd
)

func (set Events) has(hook host.Hook) bool {
	if hook.Moment == host.TurnEnd || hook.Moment == host.SessionEnd {
		return set&TurnEnd != 0
	}
	return set&Memory != 0
}

// Host is a program that runs coding agents, such as Claude Code.
type Host struct {
	Name string
	row  host.Host
}

// Hosts returns the hosts that errlog can be installed in.
func Hosts() []Host {
	var hosts []Host
	for _, row := range host.Installable() {
		hosts = append(hosts, Host{row.Name, row})
	}
	return hosts
}

// HostNamed returns the host of that name.
func HostNamed(name string) (Host, error) {
	if !slices.Contains(host.Names(), name) {
		return Host{}, fmt.Errorf("unknown agent %q; the choices are %s", name, strings.Join(host.Names(), ", "))
	}
	return Host{name, host.Named(name)}, nil
}

// DetectHosts returns the hosts whose folder the project has.
func (in *Installer) DetectHosts() []Host {
	return slices.DeleteFunc(Hosts(), func(h Host) bool { return !h.IsUsed(in.p.Root) })
}

// IsUsed reports whether a project has the host's folder.
func (h Host) IsUsed(root string) bool {
	return slices.ContainsFunc(h.row.Signs, func(name string) bool { return exists(filepath.Join(root, name)) })
}

// entry is what goes into an event's list, as JSON.
func (h Host) entry(e host.Hook) string {
	timeout := e.Seconds
	if h.row.Milliseconds {
		timeout *= 1000
	}
	handler := fmt.Sprintf(`{"type":"command","command":%s,"timeout":%d}`, templates.JSONString(templates.AgentCommand(h.Name)), timeout)
	switch {
	case h.row.Flat:
		return handler
	case e.Matcher == "":
		return `{"hooks":[` + handler + `]}`
	}
	return `{"matcher":"` + e.Matcher + `","hooks":[` + handler + `]}`
}
