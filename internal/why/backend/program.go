package backend

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/sys/proc"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

func (b Backend) askClaude(ctx context.Context, r Request) (string, error) {
	const system = "system.txt"
	out, err := b.run(ctx, system, r.System, r.Prompt, "-p", "--model", b.Model,
		"--output-format", "json", "--json-schema", r.Schema, "--system-prompt-file", system,
		"--tools", "", "--strict-mcp-config", "--disable-slash-commands",
		"--settings", `{"disableAllHooks":true}`, "--no-session-persistence")
	result := gjson.Parse(out)
	if result.IsArray() { // with verbose output on, every message is listed
		result = result.Get(`#(type=="result")`)
	}
	switch {
	case result.Get("is_error").Bool() || strings.HasPrefix(result.Get("subtype").Str, "error"):
		return "", errors.New(excerpt(cmp.Or(result.Get("result").Str, result.Get("subtype").Str, "it reported an error")))
	case err != nil:
		return "", err
	case result.Get("structured_output").IsObject():
		return result.Get("structured_output").Raw, nil
	}
	return cmp.Or(result.Get("result").Str, out), nil
}

func (b Backend) askCodex(ctx context.Context, r Request) (string, error) {
	const schema = "schema.json"
	args := []string{
		"exec", "--sandbox", "read-only", "--disable", "shell_tool", "--disable", "hooks", "-c", `web_search="disabled"`,
		// Without the user's settings, Codex would not look for a login in the keyring.
		"--ignore-user-config", "-c", `cli_auth_credentials_store="auto"`,
		"--ephemeral", "--skip-git-repo-check", "--output-schema", schema,
	}
	if b.Model != "" {
		args = append(args, "--model", b.Model)
	}
	return b.run(ctx, schema, r.Schema, r.System+"\n"+r.Prompt, append(args, "-")...)
}

// run starts the program in a folder that holds one file and nothing else, so
// that it loads none of the repository's settings or instructions.
func (b Backend) run(ctx context.Context, file, content, stdin string, args ...string) (string, error) {
	dir, err := os.MkdirTemp("", "errlog-why-")
	if err != nil {
		return "", fmt.Errorf("cannot make a folder to run in: %w", err)
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
		return "", err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, b.program(), args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(stdin), &stdout, &stderr
	// Claude Code refuses to start where CLAUDECODE says that it runs already.
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") || strings.HasPrefix(v, "CLAUDECODE=") || strings.HasPrefix(v, "CLAUDE_PROJECT_DIR=")
	}), GuardVariable+"=1", "GREPATHY_DISTILLING=1")
	// Or Claude Code would send the user's own CLAUDE.md and rules along.
	cmd.Env = append(cmd.Env, "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1")
	if err := proc.RunTree(cmd); ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		// Codex echoes the prompt on standard error; the cause comes last.
		said := strings.TrimSpace(cmp.Or(stderr.String(), stdout.String()))
		return stdout.String(), fmt.Errorf("%w: %s", err, excerpt(said[strings.LastIndexByte(said, '\n')+1:]))
	}
	return stdout.String(), nil
}

func excerpt(s string) string { return text.Clip(secret.Redact(text.Line(s)), 300) }
