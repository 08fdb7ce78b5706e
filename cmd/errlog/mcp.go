package main

import (
	"github.com/errlog-dev/errlog/internal/agent/mcpserver"
	"github.com/errlog-dev/errlog/internal/project"
)

type mcpCmd struct{}

func (mcpCmd) Help() string { return "errlog init --mcp registers it with the project's agent hosts." }

func (mcpCmd) Run(a *app) error {
	return mcpserver.Serve(a.ctx, buildVersion(), func(path string) (*project.Project, error) { return project.Open(path, a.Log) })
}
