package why

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/why/backend"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

func quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}

// agreedClone makes a repository whose transcripts go to a loopback server, and returns a transcript's path.
func agreedClone(t testing.TB, answer func(request string) string) (*project.Project, string) {
	testenv.Isolate(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%s}}]}`, quote(answer(string(request))))
	}))
	t.Cleanup(server.Close)
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "-q", "-b", "main")
	p, err := project.Open(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	state, err := clonestate.Open(p)
	path := filepath.Join(os.Getenv("HOME"), ".claude", "projects", transcript.ClaudeProject(p.Root), "s.jsonl")
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), p.Files.Cache("app.go", nil),
		p.Files.Cache(clonestate.SettingsFile, []byte(`{"chunkChars": 100000}`)),
		state.SetConsent(clonestate.Consent{Backend: backend.Backend{Kind: backend.OpenAI, Model: "m", URL: server.URL}})); err != nil {
		t.Fatal(err)
	}
	return p, path
}

func line(p *project.Project, kind, block string) string {
	return fmt.Sprintf(`{"type":%q,"cwd":%s,"gitBranch":"main","message":{"content":[%s]}}`+"\n", kind, quote(p.Root), block)
}

func TestNoSecretGetsOut(t *testing.T) {
	const upper, hex = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789abcdef"
	const mixed = upper + "abcdefghijklmnopqrstuvwxyz0189"
	rng := rand.New(rand.NewPCG(1, 2))
	var planted, values []string
	for _, kind := range []struct {
		form, letters string
		n             int
	}{
		{"AKIA§", upper, 16}, {"aws_secret_access_key = §", mixed, 40}, {"ghp_§", mixed, 36}, {"github_pat_11§", mixed, 80},
		{"glpat-§", mixed, 20}, {"xoxb-1234567890-§", mixed, 24}, {"https://hooks.slack.com/services/T01ABCDEF/B02GHIJKL/§", mixed, 24},
		{"sk_live_§", mixed, 24}, {"whsec_§", mixed, 32}, {"sk-ant-api03-§", mixed, 90}, {"sk-proj-§", mixed, 60}, {"AIza§", mixed, 35},
		{"ya29.§", mixed, 60}, {"npm_§", mixed, 36}, {"pypi-AgEIcHlwaS5vcmc§", mixed, 60}, {"hf_§", mixed, 34},
		{"SG.§.§", mixed, 30}, {"dop_v1_§", hex, 64}, {"shpat_§", hex, 32}, {"hvs.§", mixed, 40}, {"123456789:AA§", mixed, 33},
		{"eyJhbGciOiJIUzI1NiJ9.eyJ§.§", mixed, 43}, {"-----BEGIN OPENSSH PRIVATE" + " KEY-----\n§\n-----END OPENSSH PRIVATE KEY-----", mixed, 64},
		{"DB_PASSWORD=§", mixed, 10}, {"postgres://app:§@db/app", mixed, 10}, {"Authorization: Bearer §", hex, 32},
		{"Authorization: Basic §", mixed, 24}, {"AccountKey=§==;", mixed, 86}, {`{"client_secret": "§"}`, mixed, 20},
		{"Cookie: sessionid=§", hex, 32}, {"mysql -uroot -p§ shop", mixed, 10}, {"the password is §", mixed, 12},
	} {
		value := make([]byte, kind.n)
		for i := range value {
			value[i] = kind.letters[rng.IntN(len(kind.letters))]
		}
		planted, values = append(planted, strings.ReplaceAll(kind.form, "§", string(value))), append(values, string(value))
	}

	// The model is as bad as can be: it knows each secret, and writes it into each field.
	claims := []string{`{"title":"Valid","status":"discussed","touches":["app.go"],"body":"A reason."}`}
	for i, s := range planted {
		for _, field := range []string{"title", "body", "statusNote", "risk", "consideredRejected", "reviewerAttention", "supersedes"} {
			claims = append(claims, fmt.Sprintf(`{"title":"%s %d","status":"discussed","touches":["app.go"],"body":"b",%q:%s}`, field, i, field, quote(s)))
		}
		claims = append(claims, fmt.Sprintf(`{"title":"touch %d","status":"discussed","touches":["app.go",%s],"body":"b"}`, i, quote(s)))
	}
	var sent string
	p, path := agreedClone(t, func(request string) string {
		sent += request
		return `{"intent":` + quote(strings.Join(planted, " ")) + `,"decisions":[` + strings.Join(claims, ",") + `]}`
	})
	var lines strings.Builder
	for _, s := range planted {
		s = quote("marker " + s + " end")
		lines.WriteString(line(p, "user", `{"type":"text","text":`+s+`},{"type":"tool_result","content":`+s+`}`))
		lines.WriteString(line(p, "assistant", `{"type":"thinking","thinking":`+s+`},{"type":"tool_use","name":"Bash","input":{"command":`+s+`}}`))
	}
	if err := os.WriteFile(path, []byte(lines.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	report, err := Distill(t.Context(), p, Options{})
	pack, _ := whypack.Read(p.Files, whypack.PathFor("main"))
	if err != nil || strings.Count(sent, "marker") < 2*len(planted) || !strings.Contains(pack.Text, "### Valid") {
		t.Fatalf("%v, with the pack\n%s", err, pack.Text)
	}
	for i, value := range values {
		for where, text := range map[string]string{"back end": sent, "pack": pack.Text, "report": fmt.Sprint(report)} {
			if strings.Contains(text, value[:8]) || strings.Contains(text, value[len(value)-8:]) {
				t.Errorf("%q reached the %s", planted[i], where)
			}
		}
	}
}

func BenchmarkPrepare(b *testing.B) {
	p, path := agreedClone(b, nil)
	turn := line(p, "user", `{"type":"text","text":"`+strings.Repeat("Keep the orders in one table. ", 10)+`"}`) +
		line(p, "assistant", `{"type":"text","text":"`+strings.Repeat(`I will index it by date: see db/orders.go.\n`, 40)+`"}`) +
		line(p, "user", `{"type":"tool_result","content":"`+strings.Repeat(`func main() {}\n`, 500)+`"}`)
	if err := os.WriteFile(path, []byte(strings.Repeat(turn, 2000)), 0o666); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(2000 * len(turn)))
	for b.Loop() {
		if _, err := Distill(b.Context(), p, Options{DryRun: func(Preview) {}}); err != nil {
			b.Fatal(err)
		}
	}
}
