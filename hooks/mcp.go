package hooks

import (
	"context"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/edit/jsonc"
)

// mcpFile is where a host lists a project's MCP servers.
type mcpFile struct {
	name  string
	key   string // of the list in a JSON file; none for TOML
	typed bool   // the host wants the transport named
}

const mcpTable = "[mcp_servers.errlog]"

// AddMCP registers errlog's MCP server with a host, unless a server has its name.
func (in *Installer) AddMCP(ctx context.Context, h Host) error {
	var errs []error
	for _, file := range h.mcp {
		errs = append(errs, in.Edit(ctx, file.name, file.add))
	}
	return errors.Join(errs...)
}

func (f mcpFile) add(old string) (string, error) {
	if f.key == "" && strings.Contains(old, mcpTable) {
		return old, nil
	}
	if f.key == "" {
		return addTOML(old, fence(), mcpTable+"\ncommand = \"errlog\"\nargs = [\"mcp\"]\n")
	}
	server := `"command":"errlog","args":["mcp"]`
	if f.typed {
		server = `"type":"stdio",` + server
	}
	return editJSON(old, func(doc *jsonc.Doc) error { return doc.Add("{"+server+"}", f.key, "errlog") })
}

func (in *Installer) removeMCP(ctx context.Context, h Host) error {
	var errs []error
	for _, file := range h.mcp {
		errs = append(errs, in.strip(ctx, file.name, file.remove))
	}
	return errors.Join(errs...)
}

func (f mcpFile) remove(old string) (string, error) {
	if f.key == "" {
		return fence().Remove(old)
	}
	return editJSON(old, func(doc *jsonc.Doc) error {
		if gjson.Get(doc.Get(f.key, "errlog"), "command").Str == "errlog" {
			doc.Delete(f.key, "errlog")
		}
		return nil
	})
}
