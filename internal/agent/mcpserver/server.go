// Package mcpserver offers the command line's use cases as tools of the Model Context Protocol.
package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/app/safeguard"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

const instructions = "errlog is this repository's memory of errors, decisions and work. Search it before debugging. " +
	"Log an error with its cause before fixing it: git refuses a fix whose message does not name a logged entry."

// Opener opens the project around a path. Each call opens it anew, so that changed settings count.
type Opener func(path string) (*project.Project, error)

// Serve answers one client on standard input and output until it leaves.
func Serve(ctx context.Context, version string, open Opener) error {
	return New(version, open).Run(ctx, &draining{Transport: &mcp.StdioTransport{}})
}

// New returns the server with its tools.
func New(version string, open Opener) *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "errlog", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true}
	adds := &mcp.ToolAnnotations{DestructiveHint: new(false)}
	offer(s, open, searchRecords, searchParameters, &mcp.Tool{Name: "search", Annotations: reads,
		Description: "Find logged errors, past fixes, decisions and work notes by meaning."})
	offer(s, open, aboutFiles, contextParameters, &mcp.Tool{Name: "context", Annotations: reads,
		Description: "Show the logged errors, past fixes and decisions that concern some files or folders."})
	offer(s, open, addError, entryParameters(true), &mcp.Tool{Name: "add", Annotations: adds,
		Description: "Log an error with its cause, before fixing it."})
	offer(s, open, resolveError, entryParameters(false), &mcp.Tool{Name: "resolve",
		Description: "Record the fix of a logged error."})
	offer(s, open, addNote, noteParameters, &mcp.Tool{Name: "work_note", Annotations: adds,
		Description: "Add a note to the work log: what changed, and why."})
	return s
}

// action is what a tool does, given its arguments as an In.
type action[In any] func(context.Context, *project.Project, In) (string, error)

// offer adds a tool that answers in text. Its error becomes a result that the model can read.
func offer[In any](s *mcp.Server, open Opener, run action[In], parameters []parameter, tool *mcp.Tool) {
	schema := schemaOf(append(parameters, dirParameter))
	call := func(ctx context.Context, request *mcp.CallToolRequest) (string, error) {
		arguments, err := readArguments(request.Params.Arguments, schema)
		if err != nil {
			return "", err
		}
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return "", fmt.Errorf("invalid arguments: %w", err)
		}
		p, err := open.checkout(ctx, request.Session, gjson.ParseBytes(arguments))
		if err != nil {
			return "", err
		}
		notes := safeguard.Run(ctx, p)
		defer safeguard.Run(ctx, p)
		answer, err := run(ctx, p, in)
		return withWarnings(answer, notes), err
	}
	tool.InputSchema = schema
	s.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		answer, err := call(ctx, request)
		if err != nil {
			answer = hint.Explain(err)
		}
		return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: text.Shown(answer)}}}, nil
	})
}

func withWarnings(answer string, warnings []string) string {
	for _, warning := range warnings[:min(len(warnings), 3)] {
		answer += fmt.Sprintf("\nwarning: %s", text.Line(warning))
	}
	return answer
}
