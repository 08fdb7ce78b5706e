//go:build hosts && linux

package realhosts

import (
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/templates"
)

func TestCommandInEachShell(t *testing.T) {
	r := newProject(t, "claude")
	for _, shell := range []string{"sh -c", "bash -c", "pwsh -NoProfile -NonInteractive -Command"} {
		for _, installed := range []bool{true, false} {
			cmd := r.command(append(strings.Fields(shell), templates.AgentCommand("claude"))...)
			if !installed {
				cmd.Env = append(cmd.Env, "PATH="+pathWithoutErrlog())
			}
			cmd.Stdin = strings.NewReader(string(host.Named("claude").Sample(r.dir)))
			reply, err := cmd.Output()
			if err != nil || installed && !host.Denied(reply, 0) || !installed && len(reply) > 0 {
				t.Errorf("%s, with errlog %v: %v: %s", shell, installed, err, reply)
			}
		}
	}
	if status := r.run("git", "status", "--porcelain"); strings.Contains(status, "null") {
		t.Errorf("the redirection made a file:\n%s", status)
	}
}

// Every host's settings are there, since some hosts also run those of others.
func TestTeammateWithoutErrlog(t *testing.T) {
	for _, h := range realHosts {
		t.Run(h.name, func(t *testing.T) {
			r := newProject(t, strings.Join(host.Names(), ","))
			r.env = append(r.env, "PATH="+pathWithoutErrlog())
			requests, output := h.session(r, h.shell.with("COMMAND", "expr 1233 + 1000000"))
			if !strings.Contains(requests[1], "1001233") || strings.Contains(output+requests[1], "errlog: command not found") {
				t.Errorf("the command did not run in peace:\n%s", output)
			}
		})
	}
}

func TestPrettierAcceptsTheSettings(t *testing.T) {
	r := newRepo(t)
	r.write(".mcp.json", `{ "mcpServers": { "other": { "command": "other" } } }`+"\n")
	r.write(".claude/settings.json", `{ "hooks": { "PreToolUse": [{ "hooks": [] }], "PostToolUse": [] } }`+"\n")
	r.run("prettier", "--check", ".")
	r.run("errlog", "init", "--agent", strings.Join(host.Names(), ","), "--mcp")
	r.run("prettier", "--check", "**/*.{json,js}")
}
