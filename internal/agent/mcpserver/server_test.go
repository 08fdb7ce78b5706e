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

// newCheckout makes a repository with an empty log.
func newCheckout(t *testing.T) string {
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "-q")
	if err := os.WriteFile(filepath.Join(dir, "errors.txt"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

// connect starts a server in a new checkout, for a client with these roots.
func connect(t *testing.T, roots ...string) *mcp.ClientSession {
	t.Chdir(newCheckout(t))
	near, far := mcp.NewInMemoryTransports()
	server := New("test", func(path string) (*project.Project, error) { return project.Open(path, "") })
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	for _, root := range roots {
		client.AddRoots(&mcp.Root{URI: "file:///" + strings.TrimPrefix(filepath.ToSlash(root), "/")}) //nolint:staticcheck // see roots
	}
	session, err := client.Connect(t.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestParametersHavePlainTypes(t *testing.T) {
	testenv.Isolate(t)
	listed, err := connect(t).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := json.Marshal(listed); strings.Contains(string(data), `"type":[`) || !strings.Contains(string(data), `"type":"array"`) {
		t.Errorf("got %s", data)
	}
}

func TestTheCallNamesTheCheckout(t *testing.T) {
	for _, by := range []string{"dir", "files", "roots", "environment"} {
		t.Run(by, func(t *testing.T) {
			testenv.Isolate(t)
			other := newCheckout(t)
			arguments := map[string]string{"area": "total is off", "error": "a cent", "cause": "each line is rounded"}
			var roots []string
			switch by {
			case "dir":
				arguments[by] = other
			case "files":
				arguments[by] = filepath.Join(other, "errors.txt")
			case "roots":
				roots = []string{t.TempDir(), other}
			default:
				t.Setenv("CLAUDE_PROJECT_DIR", other)
			}
			result, err := connect(t, roots...).CallTool(t.Context(), &mcp.CallToolParams{Name: "add", Arguments: arguments})
			if err != nil || result.IsError {
				t.Fatal(err, result.Content[0])
			}
			here, _ := os.ReadFile("errors.txt")
			there, _ := os.ReadFile(filepath.Join(other, "errors.txt"))
			if len(here) > 0 || !strings.Contains(string(there), "total is off") {
				t.Errorf("the server's log is %q, and the agent's %q", here, there)
			}
		})
	}
}

func TestTools(t *testing.T) {
	testenv.Isolate(t)
	client := connect(t)
	for _, step := range []struct {
		tool, args, want string
		fails            bool
	}{
		{"search", `{"query":"rounding"}`, "No record matches", false},
		{"add", `{"area":"total is off","error":"a cent too much","cause":"each line is rounded","files":["src/sum.go"]}`, "errlog prove 64c4842e", false},
		{"add", `{"area":"total is off","error":"again","cause":"again"}`, "logged already", true},
		{"add", `{"area":"no cause","error":"x"}`, "cause", true},
		{"add", `{"area":"webhook parser","output":"KeyError: 'amount'","cause":"refunds carry no amount"}`, "Logged", false},
		{"add", `{"area":"no symptom","cause":"refunds carry no amount"}`, "give the symptom", true},
		{"context", `{"paths":["src"]}`, "cause: each line is rounded", false},
		{"context", `{"paths":"[\"src\"]"}`, "cause: each line is rounded", false},
		{"context", `{"paths":"src","dir":null}`, "cause: each line is rounded", false},
		{"context", `{"paths":"src","dir":"nowhere"}`, "not a folder", true},
		{"search", `{"query":"rounded total","top":"3"}`, "total is off", false},
		{"search", `{"query":"rounded total","top":""}`, "total is off", false},
		{"search", `{"query":"rounded total","top":null}`, "total is off", false},
		{"search", `{"query":"rounded total","top":"many"}`, "top", true},
		{"search", `{"query":"rounded total","limit":3}`, "limit", true},
		{"search", `null`, "query", true},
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
