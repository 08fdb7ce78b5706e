//go:build hosts && linux

package realhosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// call is a tool call that the model makes. The zero call ends its turn.
type call struct {
	tool string
	args string // a JSON object, or a patch as plain text
}

// model makes its calls in order, over the APIs of Anthropic, OpenAI and Google.
type model struct {
	url string

	mu       sync.Mutex
	calls    []call
	requests []string // those of the agent's own loop
	all      []string // with those for a title or a summary
}

func newModel(t *testing.T, calls ...call) *model {
	m := &model{calls: calls}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var stream func(w io.Writer, id string, c call)
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
	case strings.HasSuffix(path, "/messages"):
		stream = anthropicStream
	case strings.HasSuffix(path, "/responses"):
		stream = openAIStream
	case strings.HasSuffix(path, ":streamGenerateContent"):
		stream = googleStream
	}
	if stream == nil {
		http.NotFound(w, r)
		return
	}
	id, c := m.next(string(body))
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, id, c)
}

// next tells the agent's own loop from side requests by the tools that it offers.
func (m *model) next(request string) (id string, c call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.all = append(m.all, request)
	if len(m.calls) > 0 && strings.Contains(request, `"name":"`+m.calls[0].tool+`"`) {
		if n := len(m.requests); n < len(m.calls) {
			c = m.calls[n]
		}
		m.requests = append(m.requests, request)
	}
	return fmt.Sprint("call_", len(m.all)), c
}

func quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

func event(w io.Writer, name, members string) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, members)
}

func anthropicStream(w io.Writer, id string, c call) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`, "end_turn"
	if c.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, id, c.tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+quote(c.args)+`}`, "tool_use"
	}
	const usage = `"usage":{"input_tokens":1,"output_tokens":1}`
	event(w, "message_start", `,"message":{"id":"msg_`+id+`","type":"message","role":"assistant","model":"scripted","content":[],`+usage+`}`)
	event(w, "content_block_start", `,"index":0,"content_block":`+block)
	event(w, "content_block_delta", `,"index":0,"delta":`+delta)
	event(w, "content_block_stop", `,"index":0`)
	event(w, "message_delta", `,"delta":{"stop_reason":"`+stop+`"},`+usage)
	event(w, "message_stop", "")
}

func openAIStream(w io.Writer, id string, c call) {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
	if namespace, tool, ok := strings.Cut(c.tool, "/"); ok {
		item = fmt.Sprintf(`{"type":"function_call","call_id":%q,"namespace":%q,"name":%q,"arguments":%s}`, id, namespace, tool, quote(c.args))
	} else if json.Valid([]byte(c.args)) {
		item = fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%s}`, id, c.tool, quote(c.args))
	} else if c.tool != "" {
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":%q,"name":%q,"input":%s}`, id, c.tool, quote(c.args))
	}
	event(w, "response.created", `,"response":{"id":"resp_`+id+`"}`)
	event(w, "response.output_item.done", `,"item":`+item)
	event(w, "response.completed", `,"response":{"id":"resp_`+id+`"}`)
}

func googleStream(w io.Writer, _ string, c call) {
	part := `{"text":"done"}`
	if c.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, c.tool, c.args)
	}
	_, _ = fmt.Fprintf(w, "data: {\"candidates\":[{\"content\":{\"role\":\"model\",\"parts\":[%s]},\"finishReason\":\"STOP\"}]}\n\n", part)
}
