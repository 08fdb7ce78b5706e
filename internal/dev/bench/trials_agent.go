//go:build bench && unix

package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/whypack"
)

const failureOutput = `collected 214 items

Traceback (most recent call last):
  File "/home/ci/app/src/billing/export.py", line 88, in export_rows
    total += row["amount_refunded"]
` + probeError + "\n"

// payload is an event as Claude Code sends it, from a session that errlog has not met.
func (r *repo) payload(event, transcript, fields string) string {
	return fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":%q,"permission_mode":"default","hook_event_name":%q,%s}`,
		unique, r.file(transcript), r.file(""), event, fields)
}

func (r *repo) agentHook(want, event, fields string) command {
	return r.errlog(want, "hook", "agent", "--host", "claude").fed(r.payload(event, straySession, fields))
}

func shellFields(line string) string {
	return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q}`, line)
}

func (r *repo) editFields(name string) string {
	return fmt.Sprintf(`"tool_name":"Edit","tool_input":{"file_path":%q,"old_string":"total","new_string":"sum"}`, r.file(name))
}

func (r *repo) denial() command {
	return r.agentHook(`"deny"`, "PreToolUse", shellFields("git commit --no-verify -m wip")).exits(2)
}

func (r *repo) guard() trial {
	c := r.agentHook("", "PreToolUse", shellFields(`git add -A && git commit -m "feat: page the export" && make test 2>&1 | tail -20`))
	blocker := command{in: r, argv: []string{r.b.peers.node, r.b.peers.blocker}, stdin: c.stdin, want: "{}"}
	return trial{name: "hook agent: before a command", command: c, control: new(r.denial()),
		rivals: []rival{{name: "block-no-verify", command: blocker, absent: r.b.peers.blocker == "", faster: 10}}}
}

func (r *repo) editHook(name string) command {
	return r.agentHook("on record about "+name, "PreToolUse", r.editFields(name))
}

// beforeEdit is compared, at 10,000 records, with the same hook on the given pack.
func (r *repo) beforeEdit() trial {
	t := trial{name: "hook agent: before an edit", command: r.editHook(probeFile)}
	if r.size == 10_000 {
		t.rivals = []rival{{name: "the same on the given pack", command: r.b.repo("pack", 1).editHook(r.b.peers.packFile()), absent: r.b.peers.pack == "", within: 3}}
	}
	return t
}

func (r *repo) agentTrials() []trial {
	guard := r.guard()
	guard.rivals = nil
	return []trial{
		{name: "hook agent: session start", command: r.agentHook("The gate is live", "SessionStart", `"source":"startup"`)},
		guard,
		{name: "hook agent: after a read", command: r.agentHook("on record about", "PostToolUse",
			fmt.Sprintf(`"tool_name":"Read","tool_input":{"file_path":%q}`, r.file(probeFile)))},
		r.beforeEdit(),
		{name: "hook agent: after an edit", command: r.agentHook("", "PostToolUse", r.editFields(probeFile)+`,"tool_response":{"success":true}`)},
		{name: "hook agent: after a failure", command: r.agentHook(probeCause, "PostToolUseFailure",
			shellFields("make test")+fmt.Sprintf(`,"error":%q`, "Exit code 1\n"+failureOutput))},
	}
}

// packFile is the file that the given pack's decisions name most often, or "".
func (p peers) packFile() (best string) {
	data, _ := os.ReadFile(p.pack) // no pack names no file
	count := map[string]int{}
	for _, d := range whypack.Parse("main.md", string(data)).Decisions {
		for _, name := range d.Touches {
			if strings.Contains(name, ".") && !strings.Contains(name, "*") && !whypack.IsPath(name) {
				if count[name]++; count[name] > count[best] {
					best = name
				}
			}
		}
	}
	return best
}

func packTrials(r *repo) []trial {
	if r.b.peers.pack == "" {
		return nil
	}
	name := r.b.peers.packFile()
	c := r.editHook(name)
	grepathy := command{in: r, argv: []string{r.b.peers.node, r.b.peers.grepathy, "hook", "pre-tool-use"}, stdin: c.stdin, want: "(why-pack) for " + name}
	return []trial{{name: "hook agent: before an edit", command: c,
		rivals: []rival{{name: "grepathy", command: grepathy, absent: r.b.peers.grepathy == "", faster: 8}}}}
}

// tool starts the MCP server, shakes hands, calls one tool and ends the input.
func (r *repo) tool(want, name, arguments string) command {
	return r.errlog(want, "mcp").fed(
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}` + "\n" +
			`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" +
			fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`+"\n", name, arguments))
}

func (r *repo) mcpTrials() []trial {
	return []trial{
		{name: "mcp: search", command: r.tool(probeArea, "search", fmt.Sprintf(`"query":%q`, probeQuery))},
		{name: "mcp: context", command: r.tool("on record about", "context", fmt.Sprintf(`"paths":[%q]`, probeFile))},
		{name: "mcp: add", command: r.tool("Logged ", "add", fmt.Sprintf(`"area":%q,"error":%q,"cause":%q`, addedArea, addedError, addedCause)).writing()},
		{name: "mcp: resolve", command: r.tool("Resolved ", "resolve", fmt.Sprintf(`"entry":%q,"fix":%q`, stagedArea, addedFix)).writing()},
	}
}
