package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/project"
)

func TestTools(t *testing.T) {
	testenv.Isolate(t)
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "-q")
	if err := os.WriteFile(filepath.Join(dir, "errors.txt"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	near, far := mcp.NewInMemoryTransports()
	server := New("test", func() (*project.Project, error) { return project.Open(dir, "") })
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()

	for _, step := range []struct {
		tool, args, want string
		fails            bool
	}{
		{"search", `{"query":"rounding"}`, "No record matches", false},
		{"add", `{"area":"total is off","error":"a cent too much","cause":"each line is rounded","files":["src/sum.go"]}`, "(AREA: total is off)", false},
		{"add", `{"area":"total is off","error":"again","cause":"again"}`, "logged already", true},
		{"add", `{"area":"no cause","error":"x"}`, "cause", true},
		{"context", `{"paths":["src"]}`, "cause: each line is rounded", false},
		{"context", `{"paths":["other.go"]}`, "No record concerns", false},
		{"context", `{"paths":["../elsewhere"]}`, "is outside", true},
		{"resolve", `{"entry":"total is off","fix":"round once","tried":["floats"]}`, "as FIXED", false},
		{"resolve", `{"entry":"never logged","fix":"x"}`, "never logged", true},
		{"search", `{"query":"rounded total"}`, "tried in vain: floats", false},
		{"work_note", `{"msg":"moved the ledger to SQLite","tags":["db"]}`, "Noted as", false},
		{"search", `{"query":"ledger","kind":"work"}`, "moved the ledger", false},
		{"search", `{"query":"ledger","kind":"note"}`, "unknown kind", true},
	} {
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: json.RawMessage(step.args)})
		if err != nil {
			t.Fatalf("%s %s: %v", step.tool, step.args, err)
		}
		if got := result.Content[0].(*mcp.TextContent).Text; result.IsError != step.fails || !strings.Contains(got, step.want) {
			t.Errorf("%s %s: want %q, got %q (error: %v)", step.tool, step.args, step.want, got, result.IsError)
		}
	}
}
