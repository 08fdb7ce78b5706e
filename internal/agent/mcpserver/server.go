// Package mcpserver offers the command line's use cases as tools of the Model Context Protocol.
package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

const instructions = "errlog is this repository's memory of errors, decisions and work. Search it before debugging. " +
	"Log an error with its cause before fixing it: git refuses a fix whose message does not name a logged entry."

// Opener opens the project. Each call opens it anew, so that changed settings count.
type Opener func() (*project.Project, error)

// Serve answers one client on standard input and output until it leaves.
func Serve(ctx context.Context, version string, open Opener) error {
	return New(version, open).Run(ctx, &draining{Transport: &mcp.StdioTransport{}})
}

// New returns the server with its tools.
func New(version string, open Opener) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "errlog", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true}
	adds := &mcp.ToolAnnotations{DestructiveHint: new(false)}
	offer(s, open, searchRecords, &mcp.Tool{Name: "search", Annotations: reads,
		Description: "Find logged errors, decisions and work notes by meaning."})
	offer(s, open, aboutFiles, &mcp.Tool{Name: "context", Annotations: reads,
		Description: "Show the logged errors and decisions that concern some files or folders."})
	offer(s, open, addError, &mcp.Tool{Name: "add", Annotations: adds, InputSchema: entrySchema(true),
		Description: "Log an error with its cause, before fixing it."})
	offer(s, open, resolveError, &mcp.Tool{Name: "resolve", InputSchema: entrySchema(false),
		Description: "Record the fix of a logged error."})
	offer(s, open, addNote, &mcp.Tool{Name: "work_note", Annotations: adds,
		Description: "Add a note to the work log: what changed, and why."})
	return s
}

// offer adds a tool that answers in text. Its error becomes a result that the model can read.
func offer[In any](s *mcp.Server, open Opener, run func(context.Context, *project.Project, In) (string, error), tool *mcp.Tool) {
	mcp.AddTool(s, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		p, err := open()
		answer := ""
		if err == nil {
			answer, err = run(ctx, p, in)
		}
		if err != nil {
			return nil, nil, errors.New(text.Clean(hint.Explain(err)))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text.Clean(answer)}}}, nil, nil
	})
}

func withWarnings(answer string, warnings []string) string {
	for _, warning := range warnings[:min(len(warnings), 3)] {
		answer += fmt.Sprintf("\nwarning: %s", text.Line(warning))
	}
	return answer
}
