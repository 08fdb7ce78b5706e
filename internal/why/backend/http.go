package backend

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/sys/httpapi"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

const (
	retries   = 3
	maxTokens = 16000
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type schemaFormat struct {
	Type   string          `json:"type,omitempty"`
	Name   string          `json:"name,omitempty"`
	Strict bool            `json:"strict,omitempty"`
	Schema json.RawMessage `json:"schema"`
}

func (b Backend) askAnthropic(ctx context.Context, r Request) (string, error) {
	type output struct {
		Format schemaFormat `json:"format"`
	}
	type request struct {
		Model     string    `json:"model"`
		MaxTokens int       `json:"max_tokens"`
		System    string    `json:"system"`
		Messages  []message `json:"messages"`
		Output    output    `json:"output_config"`
	}
	// The command line knows these short names; the API does not.
	aliases := map[string]string{"haiku": "claude-haiku-5-5", "sonnet": "claude-sonnet-5-5", "opus": "claude-opus-5-5"}
	client := httpapi.Client{
		Key: os.Getenv("ANTHROPIC_API_KEY"), KeyHeader: "x-api-key",
		Header: map[string]string{"anthropic-version": "2023-06-01"}, Retries: retries,
	}
	got, err := httpapi.Post[json.RawMessage](ctx, client, strings.TrimSuffix(b.URL, "/v1")+"/v1/messages", request{
		Model: cmp.Or(aliases[b.Model], b.Model), MaxTokens: maxTokens, System: r.System, Messages: []message{{"user", r.Prompt}},
		Output: output{schemaFormat{Type: "json_schema", Schema: json.RawMessage(r.Schema)}},
	})
	if err != nil {
		return "", err
	}
	reply := gjson.ParseBytes(got)
	if reason := reply.Get("stop_reason").Str; reason != "end_turn" && reason != "" {
		return "", fmt.Errorf("the answer ended early (%s)", excerpt(reason))
	}
	var answer strings.Builder
	for _, block := range reply.Get(`content.#(type=="text")#.text`).Array() {
		answer.WriteString(block.Str)
	}
	return answer.String(), nil
}

func (b Backend) askOpenAI(ctx context.Context, r Request) (string, error) {
	type format struct {
		Type   string       `json:"type"`
		Schema schemaFormat `json:"json_schema"`
	}
	type request struct {
		Model    string    `json:"model"`
		Messages []message `json:"messages"`
		Format   format    `json:"response_format"`
	}
	client := httpapi.Client{Key: os.Getenv("ERRLOG_WHY_KEY"), Retries: retries}
	if client.Key == "" && b.host() == "api.openai.com" { // OpenAI's key goes to OpenAI alone
		client.Key = os.Getenv("OPENAI_API_KEY")
	}
	got, err := httpapi.Post[json.RawMessage](ctx, client, b.URL+"/chat/completions", request{
		Model: b.Model, Messages: []message{{"system", r.System}, {"user", r.Prompt}},
		Format: format{"json_schema", schemaFormat{Name: "answer", Strict: true, Schema: json.RawMessage(r.Schema)}},
	})
	choice := gjson.GetBytes(got, "choices.0")
	switch read := int(gjson.GetBytes(got, "usage.prompt_tokens").Int()); {
	case err != nil:
		return "", err
	case !choice.Exists():
		return "", errors.New("the reply holds no answer")
	case choice.Get("finish_reason").Str == "length":
		return "", hint.New("the answer ended early (length)", "give the server a larger context, or lower chunkChars in .grepathy.json")
	case read >= 2000 && read < len(r.Prompt)/8:
		// Ollama drops what does not fit its context, and says nothing. No
		// text packs eight bytes into a token.
		return "", hint.Add(fmt.Errorf("the server read only %d tokens of the prompt", read),
			"give it a larger context, or lower chunkChars in .grepathy.json")
	}
	return choice.Get("message.content").Str, nil
}
