package main

import (
	"io"
	"runtime/debug"
	"strings"

	"github.com/errlog-dev/errlog/internal/agent"
	"github.com/errlog-dev/errlog/internal/format/host"
)

const hookAgentUsage = `Usage: errlog hook agent [--host %s] < PAYLOAD
       errlog hook agent --host shell -- git ARGS...

Answers a coding agent's hook. errlog init --agent NAME installs it.
`

// hookAgent reads its own flags, and passes over any that it does not know:
// a usage error would exit 2, which locks an agent out of its tools.
func hookAgent(a *app, args []string) int {
	// A fatal runtime error exits 2 as well. This setting makes it end by a signal instead.
	debug.SetTraceback("crash")
	call := agent.Call{Payload: a.in}
	values := map[string]*string{"--host": &call.Host, "--log": &call.Log}
	for i := 0; i < len(args); i++ {
		switch name, value, joined := strings.Cut(args[i], "="); {
		case name == "--":
			call.Argv, args = args[i+1:], nil
		case name == "--help" || name == "-h":
			a.printf(hookAgentUsage, strings.Join(host.Names(), "|"))
			return exitOK
		case values[name] != nil && joined:
			*values[name] = value
		case values[name] != nil && i+1 < len(args):
			i++
			*values[name] = args[i]
		}
	}
	reply := agent.Answer(a.ctx, call)
	_, _ = a.out.WriteString(reply.Stdout)
	_, _ = io.WriteString(a.errOut, reply.Stderr)
	return reply.Exit
}
