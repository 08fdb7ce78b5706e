// Package backend asks a language model one question, through an agent's own
// command line or over HTTP, and returns the text of its answer.
package backend

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/text/hint"
)

// The kinds of back end.
const (
	Claude = "claude"
	Codex  = "codex"
	API    = "api"
	OpenAI = "openai"
)

// GuardVariable is set for the programs that a back end runs. errlog's hooks do
// nothing while it is set, or a distill would start the next one.
const GuardVariable = "ERRLOG_DISTILLING"

// callTimeout is long enough for a local model on a laptop.
const callTimeout = 10 * time.Minute

// Backend says who receives a question.
type Backend struct {
	Kind  string `json:"kind"`
	Model string `json:"model,omitempty"`
	URL   string `json:"url,omitempty"`
	// Program is the path of claude or codex, where the one on PATH will not do.
	Program string `json:"program,omitempty"`
}

// Request is one question.
type Request struct {
	System string
	Prompt string
	Schema string // the JSON Schema of the answer
}

// With lays another choice over this one. A change of kind keeps nothing of the old.
func (b Backend) With(over Backend) Backend {
	if over.Kind != "" && over.Kind != b.Kind {
		return over
	}
	return Backend{b.Kind, cmp.Or(over.Model, b.Model), cmp.Or(strings.TrimRight(over.URL, "/"), b.URL), cmp.Or(over.Program, b.Program)}
}

// WithDefaults fills in the usual model and address, and checks the result.
func (b Backend) WithDefaults() (Backend, error) {
	if b.Model == "" && (b.Kind == Claude || b.Kind == API) {
		b.Model = "haiku"
	}
	if b.URL == "" && b.Kind == API {
		b.URL = "https://api.anthropic.com"
	}
	if err := CheckModel(b.Model); err != nil {
		return b, err
	}
	switch b.Kind {
	case Claude, Codex:
		if b.URL != "" {
			return b, hint.Add(fmt.Errorf("the %s back end takes no address", b.Kind), "for a server, choose --backend openai or --backend api")
		}
		if b.Program != "" && !filepath.IsAbs(b.Program) {
			return b, fmt.Errorf("the program %s must be given by its full path", b.Program)
		}
		return b, nil
	case API, OpenAI:
		if b.URL == "" || b.Model == "" {
			return b, hint.New("the openai back end needs an address and a model", "add --url http://localhost:11434/v1 --model NAME")
		}
		b.URL = strings.TrimRight(b.URL, "/")
		if u, err := url.Parse(b.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.RawQuery != "" {
			return b, hint.New("the back end's address must be http:// or https://, with no password or query in it",
				"a key goes in ERRLOG_WHY_KEY")
		}
		return b, nil
	}
	return b, hint.Add(fmt.Errorf("unknown back end %q", b.Kind), "choose claude, codex, api or openai")
}

// CheckModel refuses a name that a program or a shell could take for anything else.
func CheckModel(name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._:/@[]-"
	if strings.HasPrefix(name, "-") || strings.Trim(strings.ToLower(name), allowed) != "" {
		return fmt.Errorf("%q is not a model's name", name)
	}
	return nil
}

// Recipient says, for a person, where the text goes.
func (b Backend) Recipient() string {
	model := ""
	if b.Model != "" {
		model = " (model " + b.Model + ")"
	}
	switch {
	case b.Kind == Claude:
		return "Anthropic, or the provider that your Claude Code is set to, through `" + b.program() + " -p`" + model
	case b.Kind == Codex:
		return "OpenAI, through `" + b.program() + " exec`" + model + ", which adds your own AGENTS.md"
	case b.host() == "localhost" || net.ParseIP(b.host()).IsLoopback():
		return "the server on this machine at " + b.URL + model
	case b.host() == "api.anthropic.com":
		return "Anthropic's API at " + b.URL + model
	}
	return "the server at " + b.URL + model
}

func (b Backend) program() string { return cmp.Or(b.Program, b.Kind) }

func (b Backend) host() string {
	if u, err := url.Parse(b.URL); err == nil {
		return u.Hostname()
	}
	return ""
}

// Ready says what is missing for a call, without making one.
func (b Backend) Ready() error {
	switch b.Kind {
	case Claude, Codex:
		if _, err := exec.LookPath(b.program()); err != nil {
			return hint.Add(fmt.Errorf("cannot find the program %s", b.program()),
				"install it, or choose another back end with errlog why init --backend NAME")
		}
	case API:
		if os.Getenv("ANTHROPIC_API_KEY") == "" {
			return hint.New("the api back end has no key", "set ANTHROPIC_API_KEY")
		}
	}
	return nil
}

// Ask returns the model's answer. An answer that was cut short is an error.
func (b Backend) Ask(ctx context.Context, r Request) (answer string, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	switch b.Kind {
	case Claude:
		answer, err = b.askClaude(ctx, r)
	case Codex:
		answer, err = b.askCodex(ctx, r)
	case API:
		answer, err = b.askAnthropic(ctx, r)
	default:
		answer, err = b.askOpenAI(ctx, r)
	}
	if err != nil {
		return "", fmt.Errorf("%s back end: %w", b.Kind, err)
	}
	return answer, nil
}
