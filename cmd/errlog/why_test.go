package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// These stand first on every script's PATH, so no script can reach a real agent.
func init() {
	scriptPrograms["claude"] = func() { scriptedAgent(`{"type":"result","subtype":"success","is_error":false,"result":%s}`) }
	scriptPrograms["codex"] = func() { scriptedAgent("") }
	scriptCommands["say"] = say
	scriptCommands["decide"] = decide
	scriptCommands["chatserver"] = chatServer
	scriptCommands["eventually"] = eventually
}

// A scripted model is the folder $HOME/model. For each word of the session
// part of a prompt it looks for these files:
//
//	WORD.sh     is run first; if it fails, so does the call
//	WORD.raw    is the whole answer
//	WORD.json   holds decisions, one a line
//
// It appends each prompt to prompts, and each command line to calls.
type scriptedModel string

func (m scriptedModel) log(name, line string) {
	_ = os.MkdirAll(string(m), 0o777)
	if f, err := os.OpenFile(filepath.Join(string(m), name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		_, _ = f.WriteString(line + "\n")
		_ = f.Close()
	}
}

func (m scriptedModel) answer(prompt string) (string, error) {
	m.log("prompts", prompt)
	session := prompt[max(0, strings.LastIndex(prompt, "The session. ")):]
	var decisions []string
	for _, word := range regexp.MustCompile(`\b[A-Z]{3,}\b`).FindAllString(session, -1) {
		file := filepath.Join(string(m), word)
		if _, err := os.Stat(file + ".sh"); err == nil {
			if err := exec.Command("sh", file+".sh").Run(); err != nil {
				return "", err
			}
		}
		if raw, err := os.ReadFile(file + ".raw"); err == nil {
			return string(raw), nil
		}
		if lines, err := os.ReadFile(file + ".json"); err == nil {
			decisions = append(decisions, strings.Split(strings.TrimSpace(string(lines)), "\n")...)
		}
	}
	return `{"intent":"Keep orders safe.","decisions":[` + strings.Join(decisions, ",") + `]}`, nil
}

func quoteJSON(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

func scriptedAgent(envelope string) {
	m := scriptedModel(filepath.Join(os.Getenv("HOME"), "model"))
	dir, _ := os.Getwd()
	m.log("calls", fmt.Sprintf("%s %q guard=%s dir=%s", filepath.Base(os.Args[0]), os.Args[1:], os.Getenv("ERRLOG_DISTILLING"), filepath.Base(dir)))
	prompt, _ := io.ReadAll(os.Stdin)
	answer, err := m.answer(string(prompt))
	if err != nil {
		fmt.Fprintln(os.Stderr, "the model is overloaded")
		os.Exit(1)
	}
	if envelope != "" {
		answer = fmt.Sprintf(envelope, quoteJSON(answer))
	}
	fmt.Println(answer)
}

// chatserver serves the scripted model on loopback as an OpenAI-compatible server at $CHAT_URL.
func chatServer(ts *testscript.TestScript, _ bool, _ []string) {
	m := scriptedModel(filepath.Join(ts.Getenv("HOME"), "model"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model    string
			Messages []struct{ Content string }
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		m.log("calls", "http "+r.URL.Path+" "+request.Model)
		answer, _ := m.answer(request.Messages[1].Content)
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%s}}]}`, quoteJSON(answer))
	}))
	ts.Defer(server.Close)
	ts.Setenv("CHAT_URL", server.URL+"/v1")
}

// decide WORD TITLE [FIELD=VALUE]... has the model give a decision whenever a session holds WORD.
func decide(ts *testscript.TestScript, _ bool, args []string) {
	fields := map[string]string{"title": args[1], "status": "discussed", "body": "It keeps things simple.", "touches": "app.go"}
	for _, arg := range args[2:] {
		name, value, _ := strings.Cut(arg, "=")
		fields[name] = value
	}
	object := map[string]json.RawMessage{}
	for name, value := range fields {
		object[name] = json.RawMessage(quoteJSON(value))
	}
	object["touches"], _ = json.Marshal(strings.Split(fields["touches"], ","))
	line, err := json.Marshal(object)
	ts.Check(err)
	scriptedModel(filepath.Join(ts.Getenv("HOME"), "model")).log(args[0]+".json", string(line))
}

// say SESSION user|agent|edit TEXT appends to a Claude Code transcript, as from
// the current folder and $BRANCH. It sets $TRANSCRIPT.
func say(ts *testscript.TestScript, _ bool, args []string) {
	dir, err := filepath.EvalSymlinks(ts.MkAbs("."))
	ts.Check(err)
	kind, content := "assistant", `[{"type":"text","text":`+quoteJSON(args[2])+`}]`
	switch args[1] {
	case "user":
		kind = "user"
	case "edit":
		content = `[{"type":"tool_use","name":"Edit","input":{"file_path":` + quoteJSON(filepath.Join(dir, args[2])) + `}}]`
	}
	path := filepath.Join(ts.Getenv("HOME"), ".claude", "projects", transcript.ClaudeProject(dir), args[0]+".jsonl")
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	scriptedModel(filepath.Dir(path)).log(filepath.Base(path), fmt.Sprintf(`{"type":%q,"cwd":%s,"gitBranch":%s,"message":{"content":%s}}`,
		kind, quoteJSON(dir), quoteJSON(cmp.Or(ts.Getenv("BRANCH"), "main")), content))
	ts.Setenv("TRANSCRIPT", filepath.ToSlash(path))
}

// eventually PATTERN PROGRAM ARG... waits until a program prints a match, and
// then until no distill has a session of the current repository.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for pattern := regexp.MustCompile(args[0]); ; time.Sleep(50 * time.Millisecond) {
		if _ = ts.Exec(args[1], args[2:]...); pattern.MatchString(ts.ReadFile("stdout")) {
			break
		}
		if ctx.Err() != nil {
			ts.Fatalf("no output matched %s", strconv.Quote(args[0]))
		}
	}
	dirs, err := filepath.Glob(ts.MkAbs(".git/errlog/why/sessions/*"))
	ts.Check(err)
	for _, dir := range append(dirs, ts.MkAbs(".")) {
		release, _, err := safefile.Dir(dir).Claim(ctx, true)
		ts.Check(err)
		release()
	}
}
