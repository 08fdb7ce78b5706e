package remote

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// serve starts a loopback server. Unless refuse gives a status, each text's
// vector is its length and a one, and the reply lists them backwards.
func serve(t *testing.T, model string, refuse func(request) (status int, body string)) (*Client, *[]request) {
	var seen []request
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req request
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer the-key" {
			t.Errorf("got %v with %v: %v", r.URL, r.Header, err)
		}
		seen = append(seen, req)
		if refuse != nil {
			if status, body := refuse(req); status != 0 {
				http.Error(w, body, status)
				return
			}
		}
		var data []string
		for i, text := range slices.Backward(req.Input) {
			data = append(data, fmt.Sprintf(`{"object":"embedding","index":%d,"embedding":[%d,1.0]}`, i, len(text)))
		}
		fmt.Fprintf(w, `{"data":[%s],"usage":{"total_tokens":1}}`, strings.Join(data, ","))
	}))
	t.Cleanup(server.Close)
	return &Client{URL: server.URL + "/v1", Key: "the-key", Model: model, Dimensions: 512, wait: time.Microsecond}, &seen
}

// embedAll returns the first value of each vector that arrived.
func embedAll(t *testing.T, c *Client, texts []string) (firsts []int, err error) {
	err = c.Documents(t.Context(), texts, func(i int, v []float32) {
		if i != len(firsts) {
			t.Errorf("vector %d came as number %d", i, len(firsts))
		}
		firsts = append(firsts, int(v[0]))
	})
	return firsts, err
}

func prose(size int) string { return strings.Repeat("word ", size)[:size] }

func batchSizes(seen []request) (sizes []int) {
	for _, r := range seen {
		sizes = append(sizes, len(r.Input))
	}
	return sizes
}

func TestEachProtocolGetsItsOwnFields(t *testing.T) {
	for model, want := range map[string]string{
		"voyage-code-3":    "[{voyage-code-3 [ab] 0 document 512} {voyage-code-3 [why] 0 query 512}]",
		"nomic-embed-text": "[{nomic-embed-text [ab] 512  0} {nomic-embed-text [why] 512  0}]",
	} {
		c, seen := serve(t, model, nil)
		_, err1 := embedAll(t, c, []string{"ab"})
		v, err2 := c.Query(t.Context(), "why")
		if got := fmt.Sprint(*seen); got != want || !slices.Equal(v, []float32{3, 1}) {
			t.Errorf("sent %s, got %v, %v, %v", got, v, err1, err2)
		}
	}
}

func TestBatchesKeepToTheLimits(t *testing.T) {
	c, seen := serve(t, "voyage-code-3", nil)
	var texts []string
	var want []int
	for i := range 140 {
		texts, want = append(texts, prose(i+1)), append(want, i+1)
	}
	for range 20 {
		texts, want = append(texts, prose(50_000)), append(want, maxText)
	}
	got, err := embedAll(t, c, texts)
	if sizes := batchSizes(*seen); err != nil || !slices.Equal(got, want) || !slices.Equal(sizes, []int{128, 26, 6}) {
		t.Errorf("batches of %v gave %v, %v", sizes, got, err)
	}
}

func TestSecretsAreNotSent(t *testing.T) {
	c, seen := serve(t, "m", nil)
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	// The second lies across the place where a long text is cut.
	_, err1 := embedAll(t, c, []string{"DB_PASSWORD=hunter2hunter2", prose(maxText-20) + " " + token})
	_, err2 := c.Query(t.Context(), "push fails with "+token)
	if sent := fmt.Sprint(*seen); err1 != nil || err2 != nil || strings.Contains(sent, "hunter2") || strings.Contains(sent, "a1B2") {
		t.Errorf("%v, %v: sent %s", err1, err2, strings.ReplaceAll(sent, "word ", ""))
	}
}

func TestRateLimitShrinksTheBatchThenWaits(t *testing.T) {
	calls := 0
	c, seen := serve(t, "voyage-code-3", func(request) (int, string) {
		if calls++; calls <= 4 {
			return 429, `{"detail":"You have reduced rate limits of 3 RPM and 10K TPM."}`
		}
		return 0, ""
	})
	c.Patient = true
	got, err := embedAll(t, c, slices.Repeat([]string{prose(1000)}, 40))
	if sizes := batchSizes(*seen); err != nil || len(got) != 40 || !slices.Equal(sizes, []int{40, 24, 24, 24, 24, 16}) {
		t.Errorf("batches of %v gave %v, %v", sizes, got, err)
	}
}

func TestTooLargeATextIsSplitNotRetried(t *testing.T) {
	c, seen := serve(t, "m", func(r request) (int, string) {
		if slices.ContainsFunc(r.Input, func(s string) bool { return len(s) > 500 }) {
			return 500, `{"error":{"code":500,"message":"input is too large to process. increase the physical batch size"}}`
		}
		return 0, ""
	})
	got, err := embedAll(t, c, []string{prose(10), prose(801)})
	if sizes := batchSizes(*seen); err != nil || !slices.Equal(got, []int{10, 400}) || !slices.Equal(sizes, []int{2, 1, 1, 1, 1}) {
		t.Errorf("batches of %v gave %v, %v", sizes, got, err)
	}
}

func TestFailures(t *testing.T) {
	for _, f := range []struct {
		status, calls int
		body, want    string
	}{
		{401, 1, `{"detail":"Provided API key is invalid."}`, "cannot embed with m: HTTP 401: Provided API key is invalid."},
		{422, 1, `{"detail":[{"msg":"field required"}]}`, "field required"},
		{404, 1, `{"error":{"message":"model \"m\" not found"}}`, `model "m" not found`},
		{429, 2, `{"detail":"slow down"}`, "HTTP 429"},
		{503, 2, `{"error":{"message":"server busy"}}`, "server busy"},
		{413, 2, ``, "HTTP 413"},
		{200, 1, `{"data":[]}`, "0 vectors for 2 texts"},
		{200, 1, `{"data":[{"index":0,"embedding":[1]},{"index":0,"embedding":[1]}]}`, "not numbered"},
		{200, 1, `{"data":[{"index":0,"embedding":[1]},{"index":2,"embedding":[1]}]}`, "not numbered"},
		{200, 1, `{"data":[{"index":0,"embedding":[1]},{"index":1,"embedding":[1,2]}]}`, "differ in length"},
		{200, 1, `{"data":[{"index":0,"embedding":[[1]]},{"index":1,"embedding":[[1]]}]}`, "not the expected JSON"},
	} {
		c, seen := serve(t, "m", func(request) (int, string) { return f.status, f.body })
		if got, err := embedAll(t, c, []string{"a", "b"}); got != nil || !strings.Contains(fmt.Sprint(err), f.want) || len(*seen) != f.calls {
			t.Errorf("%d %s: got %v, %v after %d calls", f.status, f.body, got, err, len(*seen))
		}
	}
}

// Choosing calls nothing.
func TestChoose(t *testing.T) {
	const voyage = "[ailog]\nmodel = \"voyage-code-3\"\ndimensions = 512\n"
	for _, c := range []struct{ env, settings, want string }{
		{"", voyage, "built-in"},
		{"VOYAGE_API_KEY=k", "", "built-in"},
		{"VOYAGE_API_KEY=k", "[ailog]\nmodel = \"http://127.0.0.1:1/v1\"\n", "built-in"},
		{"VOYAGE_API_KEY=k", voyage, "https://api.voyageai.com/v1 k voyage-code-3 512"},
		{"VOYAGE_API_KEY=al-k", voyage, "https://ai.mongodb.com/v1 al-k voyage-code-3 512"},
		{"VOYAGE_API_KEY=k ERRLOG_EMBEDDINGS_MODEL=voyage-3", voyage, "https://api.voyageai.com/v1 k voyage-3 0"},
		{"VOYAGE_API_KEY=k ERRLOG_EMBEDDINGS_MODEL=m ERRLOG_EMBEDDINGS_URL=http://127.0.0.1:1/v1/ ERRLOG_EMBEDDINGS_KEY=own", voyage, "http://127.0.0.1:1/v1 own m 0"},
		{"ERRLOG_EMBEDDINGS_MODEL=voyage-3", "", "set VOYAGE_API_KEY"},
		{"ERRLOG_EMBEDDINGS_MODEL=m", "", "set ERRLOG_EMBEDDINGS_URL"},
		{"ERRLOG_EMBEDDINGS_URL=http://127.0.0.1:1/v1", voyage, "set ERRLOG_EMBEDDINGS_MODEL"},
	} {
		testenv.Isolate(t)
		for v := range strings.FieldsSeq(c.env) {
			name, value, _ := strings.Cut(v, "=")
			t.Setenv(name, value)
		}
		files := safefile.Dir(t.TempDir())
		if c.settings != "" {
			if err := os.WriteFile(files.Path("ailog.toml"), []byte(c.settings), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		got := "built-in"
		if client, err := Choose(files); err != nil {
			got = hint.Explain(err)
		} else if client != nil {
			got = fmt.Sprintf("%s %s %s %d", client.URL, client.Key, client.Model, client.Dimensions)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %q: got %q, want %q", c.env, c.settings, got, c.want)
		}
	}
}
