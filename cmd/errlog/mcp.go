package main

import (
	"github.com/errlog-dev/errlog/internal/agent/mcpserver"
)

type mcpCmd struct{}

func (mcpCmd) Help() string { return "errlog init --mcp registers it with the project's agent hosts." }

func (mcpCmd) Run(a *app) error {
	return mcpserver.Serve(a.ctx, buildVersion(), a.project)
}
