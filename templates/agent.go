package templates

// AgentCommand is the command for an agent host's settings, valid in sh and in
// PowerShell. Some hosts take any failure for a denial, so it always exits 0,
// even if errlog is missing or crashes. The JSON reply is what denies.
func AgentCommand(host string) string {
	// The shell's "command not found" is discarded too, as Gemini CLI would show it
	// at every tool call. sh reads the target as /dev/null, and PowerShell as a
	// variable that is not set, which is $null.
	return "errlog hook agent --host " + host + " 2>${null-/dev/null}; exit 0"
}

// OldAgentCommand is the command that errlog 0.1.0 wrote. It works in sh alone.
func OldAgentCommand(host string) string {
	args := " hook agent --host " + host
	return `{ errlog_reply=$(if command -v errlog >/dev/null 2>&1; then errlog` + args +
		`; elif errlog_path=$(git config errlog.path) && [ -x "$errlog_path" ]; then "$errlog_path"` + args +
		`; else :; fi); errlog_status=$?; [ -z "$errlog_reply" ] || { printf %s "$errlog_reply"; exit $errlog_status; }; }`
}

// AgentPlugin is the plugin for a host that has those in place of hook commands.
func AgentPlugin(host string) string { return fill(host + ".js") }
