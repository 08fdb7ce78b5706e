package mcpserver

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/project"
)

// checkout opens the project that a call is about. A host starts the server once,
// in a folder of its own choice, while its agents move between worktrees.
func (open Opener) checkout(ctx context.Context, client *mcp.ServerSession, arguments gjson.Result) (*project.Project, error) {
	if dir := arguments.Get(dirParameter.name).Str; dir != "" {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("dir: %s is not a folder", dir)
		}
		return open(dir)
	}
	for _, path := range slices.Concat(arguments.Get("paths").Array(), arguments.Get("files").Array()) {
		if p := open.withLog(path.Str); p != nil {
			return p, nil
		}
	}
	here, err := open(".")
	var candidates []*project.Project
	for _, root := range roots(ctx, client) {
		p := open.withLog(root)
		if p != nil && err == nil && p.Root == here.Root {
			return here, nil // of several roots, the one that the server was started for
		}
		candidates = append(candidates, p)
	}
	for _, p := range append(candidates, open.withLog(os.Getenv("CLAUDE_PROJECT_DIR"))) {
		if p != nil {
			return p, nil
		}
	}
	return here, err
}

// withLog returns the project around an absolute path, or nil if that has no log.
func (open Opener) withLog(path string) *project.Project {
	if !filepath.IsAbs(path) {
		return nil
	}
	p, err := open(path)
	if err != nil {
		return nil
	}
	if _, err := os.Lstat(p.Files.Path(p.Config.Log.File)); err != nil {
		return nil
	}
	return p
}

// roots asks for the folders that the client works in. Not every client tells.
//
//nolint:staticcheck // The protocol deprecates roots, but today's clients still send them.
func roots(ctx context.Context, client *mcp.ServerSession) []string {
	if hello := client.InitializeParams(); hello == nil || hello.Capabilities == nil || hello.Capabilities.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	listed, err := client.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	var dirs []string
	for _, root := range listed.Roots {
		u, err := url.Parse(root.URI)
		if err != nil || u.Scheme != "file" {
			continue
		}
		dir := u.Path
		if !filepath.IsAbs(dir) { // on Windows, as in file:///C:/src
			dir = strings.TrimPrefix(dir, "/")
		}
		dirs = append(dirs, dir)
	}
	return dirs
}
