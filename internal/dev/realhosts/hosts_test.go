//go:build hosts && linux

package realhosts

import (
	"fmt"
	"strings"
	"testing"
)

// realHost says how to start a host, and what its tools are called.
type realHost struct {
	name string
	// In these calls COMMAND, FILE, OLD and NEW stand for text.
	shell, read, edit call
	search            string // its name for the MCP tool
	// configure points the host at the model, and returns its command line.
	configure func(r *repo, url string) []string
}

var realHosts = []realHost{{
	name:   "claude",
	search: "mcp__errlog__search",
	shell:  call{"Bash", `{"command":"COMMAND"}`},
	read:   call{"Read", `{"file_path":"FILE"}`},
	edit:   call{"Edit", `{"file_path":"FILE","old_string":"OLD","new_string":"NEW"}`},
	configure: func(r *repo, url string) []string {
		r.env = append(r.env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=none", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		return []string{"claude", "-p", "go", "--allowedTools", "Bash,Edit,Write,Read,mcp__errlog"}
	},
}, {
	name:   "codex",
	search: "mcp__errlog/search",
	shell:  call{"exec_command", `{"cmd":"COMMAND"}`},
	read:   call{"exec_command", `{"cmd":"sed -n 1,80p FILE"}`},
	edit:   call{"apply_patch", "*** Begin Patch\n*** Update File: FILE\n@@\n-OLD\n+NEW\n*** End Patch\n"},
	configure: func(r *repo, url string) []string {
		r.write(r.home+"/.codex/config.toml", fmt.Sprintf(codexSettings, url, r.dir))
		// Only a person can approve hooks, in /hooks. The flag stands in for that.
		return []string{"codex", "exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", "go"}
	},
}, {
	name:   "gemini",
	search: "mcp_errlog_search",
	shell:  call{"run_shell_command", `{"command":"COMMAND"}`},
	read:   call{"read_file", `{"file_path":"FILE"}`},
	edit:   call{"replace", `{"file_path":"FILE","instruction":"edit","old_string":"OLD","new_string":"NEW"}`},
	configure: func(r *repo, url string) []string {
		r.env = append(r.env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=none", "GEMINI_CLI_TRUST_WORKSPACE=true")
		r.write(r.home+"/.gemini/settings.json",
			`{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false}}`)
		return []string{"gemini", "--yolo", "--model", "gemini-2.5-pro", "-p", "go"}
	},
}, {
	name:   "copilot",
	search: "errlog-search",
	shell:  call{"bash", `{"command":"COMMAND","description":"run"}`},
	read:   call{"view", `{"path":"FILE"}`},
	edit:   call{"edit", `{"path":"FILE","old_str":"OLD","new_str":"NEW"}`},
	configure: func(r *repo, url string) []string {
		r.env = append(r.env, "COPILOT_PROVIDER_BASE_URL="+url, "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_API_KEY=none",
			"COPILOT_MODEL=claude-sonnet-4.5", "COPILOT_OFFLINE=true", "COPILOT_ALLOW_ALL=true")
		return []string{"copilot", "-p", "go"}
	},
}, {
	name:   "opencode",
	search: "errlog_search",
	shell:  call{"bash", `{"command":"COMMAND","description":"run"}`},
	read:   call{"read", `{"filePath":"FILE"}`},
	edit:   call{"edit", `{"filePath":"FILE","oldString":"OLD","newString":"NEW"}`},
	configure: func(r *repo, url string) []string {
		r.env = append(r.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"npm_config_offline=true")
		r.write(r.home+"/.config/opencode/opencode.json", fmt.Sprintf(openCodeSettings, url))
		return []string{"opencode", "run", "--model", "anthropic/scripted", "go"}
	},
}}

const codexSettings = `model = "gpt-5.5"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
[projects.%q]
trust_level = "trusted"
`

const openCodeSettings = `{"provider":{"anthropic":{"options":{"baseURL":"%s/v1","apiKey":"none"},"models":{"scripted":{}}}}}`

const (
	buggyLine = "    return sum(round(line.price, 2) for line in lines)"
	fixedLine = "    return round(sum(line.price for line in lines), 2)"
	otherLine = "    return ledger.balance(lines)"

	errorLog = `[2027-01-01] AREA: total is off
  ERROR: a cent too much
  CAUSE: each line is rounded
  FIX: round once
  STATUS: FIXED.

[2027-01-01] AREA: webhook parser
  ERROR: KeyError: 'amount' on refunds
  CAUSE: refunds carry no amount
  FIX: read amount_refunded
  STATUS: FIXED.

[2027-01-02] AREA: slow import
  ERROR: takes a minute
  CAUSE: one query a row
  FIX: pending
  STATUS: OPEN.

[2027-01-02] AREA: mixed currencies
  ERROR: euros are added to dollars
  CAUSE: lines carry no currency
  FIX: convert by the order's currency
  FILES: pay.py
  STATUS: FIXED.
  LESSON: convert before adding prices
`
)

// newProject has a logged fix in pay.py, and a script that fails with a logged error.
func newProject(t *testing.T, hosts string, flags ...string) *repo {
	r := newRepo(t)
	r.write("pay.py", "def total(lines):\n"+buggyLine+"\n")
	r.write("build.sh", "echo \"KeyError: 'amount'\" >&2\nexit 1\n")
	r.run("git", "add", ".")
	r.run("git", "commit", "-qm", "feat: total")
	r.write("errors.txt", errorLog)
	r.run("git", "add", ".")
	r.run("git", "commit", "-qm", "docs: log the errors so far")
	r.write("pay.py", "def total(lines):\n"+fixedLine+"\n")
	r.run("git", "commit", "-qam", "fix: round once (AREA: total is off)")
	r.run(append([]string{"errlog", "init", "--agent", hosts}, flags...)...)
	return r
}

func (c call) with(pairs ...string) call {
	return call{c.tool, strings.NewReplacer(pairs...).Replace(c.args)}
}

// session runs a host through the calls, and returns the request before each call and the one after the last.
func (h realHost) session(r *repo, calls ...call) (requests []string, output string) {
	m := newModel(r.T, calls...)
	output = r.run(h.configure(r, m.url)...)
	if len(m.requests) != len(calls)+1 {
		r.Fatalf("%d of %d requests for %d calls:\n%s", len(m.requests), len(m.all), len(calls), output)
	}
	return m.requests, output
}

func TestHosts(t *testing.T) {
	for _, h := range realHosts {
		t.Run(h.name, func(t *testing.T) {
			r := newProject(t, h.name, "--mcp")
			t.Log(r.run(h.name, "--version"))
			file := r.dir + "/pay.py"
			requests, output := h.session(r,
				h.shell.with("COMMAND", "git commit -n --allow-empty -m skipped"),
				h.read.with("FILE", file),
				h.edit.with("FILE", file, "OLD", fixedLine, "NEW", otherLine),
				h.shell.with("COMMAND", "sh build.sh"),
				call{h.search, `{"query":"currencies"}`})
			for i, want := range []string{
				"slow import", "errlog: denied", "convert before adding", "each line is rounded", "read amount_refunded", "the closest records",
			} {
				if !strings.Contains(requests[i], want) || i > 0 && strings.Contains(requests[i-1], want) {
					t.Errorf("request %d is not the first to hold %q:\n%s", i, want, output)
				}
			}
			if strings.Contains(r.run("git", "log", "--format=%s"), "skipped") {
				t.Error("the denied commit was made")
			}
		})
	}
}
