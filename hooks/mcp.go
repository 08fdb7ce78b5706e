package hooks

import (
	"context"
	"errors"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/jsonc"
	"github.com/errlog-dev/errlog/internal/format/host"
)

// mcpFile edits a host's list of MCP servers.
type mcpFile host.MCPFile

const mcpTable = "[mcp_servers.errlog]"

// AddMCP registers errlog's MCP server with a host, unless a server has its name.
func (in *Installer) AddMCP(ctx context.Context, h Host) error {
	var errs []error
	for _, file := range h.row.MCP {
		errs = append(errs, in.Edit(ctx, file.Name, mcpFile(file).add))
	}
	return errors.Join(errs...)
}

func (f mcpFile) add(old string) (string, error) {
	if f.Key == "" && strings.Contains(old, mcpTable) {
		return old, nil
	}
	if f.Key == "" {
		return addTOML(old, fence(), mcpTable+"\ncommand = \"errlog\"\nargs = [\"mcp\"]\n")
	}
	return editJSON(old, func(doc *jsonc.Doc) error { return doc.Add(f.Server, f.Key, "errlog") })
}

func (in *Installer) removeMCP(ctx context.Context, h Host) error {
	var errs []error
	for _, file := range h.row.MCP {
		errs = append(errs, in.Strip(ctx, file.Name, mcpFile(file).remove))
	}
	return errors.Join(errs...)
}

func (f mcpFile) remove(old string) (string, error) {
	if f.Key == "" {
		return fence().Remove(old)
	}
	return editJSON(old, func(doc *jsonc.Doc) error {
		// OpenCode has the program and its arguments in one list.
		if doc.Get(f.Key, "errlog", "command") == `"errlog"` || doc.Get(f.Key, "errlog", "command", "0") == `"errlog"` {
			doc.Delete(f.Key, "errlog")
		}
		return nil
	})
}
