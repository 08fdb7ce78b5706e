package backend

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

// ask puts a question to a loopback server that gives one reply, and returns the request that it got.
func ask(t *testing.T, kind, reply string) (answer string, got *http.Request, body gjson.Result, err error) {
	testenv.Isolate(t)
	t.Setenv("ANTHROPIC_API_KEY", "anthropic")
	t.Setenv("OPENAI_API_KEY", "openai")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		got, body = r, gjson.ParseBytes(data)
		_, _ = io.WriteString(w, reply)
	}))
	b := Backend{Kind: kind, Model: "haiku", URL: server.URL + "/v1"}
	answer, err = b.Ask(t.Context(), Request{System: "rules", Prompt: strings.Repeat("x", 100_000), Schema: `{"type":"object"}`})
	server.Close()
	return answer, got, body, err
}

func TestAnthropic(t *testing.T) {
	answer, r, body, err := ask(t, API, `{"stop_reason":"end_turn","content":[{"type":"thinking"},{"type":"text","text":"a"},{"type":"text","text":"b"}]}`)
	if err != nil || answer != "ab" || r.URL.Path != "/v1/messages" || r.Header.Get("x-api-key") != "anthropic" || r.Header.Get("anthropic-version") == "" {
		t.Errorf("got %q, %v for %v", answer, err, r)
	}
	if got := body.Get("[model,system,output_config.format,temperature]").Raw; got != `["claude-haiku-5-5","rules",{"type":"json_schema","schema":{"type":"object"}}]` {
		t.Error(got)
	}
}

func TestOpenAIKeyStaysWithOpenAI(t *testing.T) {
	answer, r, _, err := ask(t, OpenAI, `{"choices":[{"message":{"content":"a"}}]}`)
	if err != nil || answer != "a" || r.Header.Get("Authorization") != "" {
		t.Errorf("got %q, %v for %v", answer, err, r)
	}
}

func TestIncompleteAnswers(t *testing.T) {
	for _, c := range [][3]string{
		{API, `{"stop_reason":"max_tokens"}`, "ended early"},
		{API, `{"stop_reason":"refusal"}`, "refusal"},
		{OpenAI, `{"choices":[]}`, "no answer"},
		{OpenAI, `{"choices":[{"finish_reason":"length"}]}`, "ended early"},
		{OpenAI, `{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":4096}}`, "read only 4096 tokens"},
	} {
		if _, _, _, err := ask(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v", c[1], err)
		}
	}
}

func TestBadChoices(t *testing.T) {
	for _, b := range []Backend{
		{Kind: "other"}, {Kind: Claude, Model: "-p"}, {Kind: Claude, Model: "a&b"}, {Kind: Claude, URL: "http://localhost"},
		{Kind: Codex, Program: "./codex"}, {Kind: OpenAI, Model: "m"}, {Kind: OpenAI, Model: "m", URL: "localhost:11434"},
	} {
		if _, err := b.WithDefaults(); err == nil {
			t.Errorf("took %+v", b)
		}
	}
}
