package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/templates"
)

func addAgents(ctx context.Context, p *project.Project, in *hooks.Installer, o Options) error {
	words := templates.Instructions(p.Config.Log.File)
	errs := []error{instructAll(ctx, in, ErrorsFence(), words)}
	hosts := slices.Clone(o.Hosts)
	for _, h := range o.Hosts {
		errs = append(errs, addHost(ctx, in, h, words))
	}
	for _, h := range in.DetectHosts() {
		if slices.ContainsFunc(o.Hosts, func(asked hooks.Host) bool { return asked.Name == h.Name }) {
			continue
		}
		hosts = append(hosts, h)
		// A host that nobody asked for must not keep the gate from going in.
		if err := addHost(ctx, in, h, words); err != nil {
			s := hooks.Failure(err, "mend the file")
			in.Note(fmt.Sprintf("did not set up %s in full: %s; %s, then run errlog init again", h.Name, s.Problem, s.Mend))
		}
	}
	if o.MCP {
		if len(hosts) == 0 {
			hosts = hooks.Hosts()[:1] // most clients read Claude Code's .mcp.json
		}
		for _, h := range hosts {
			errs = append(errs, in.AddMCP(ctx, h))
		}
	}
	return errors.Join(errs...)
}

func addHost(ctx context.Context, in *hooks.Installer, h hooks.Host, words string) error {
	if err := in.AddAgent(ctx, h, hooks.Memory); err != nil {
		return err
	}
	return instructHost(ctx, in, h, ErrorsFence(), words)
}
