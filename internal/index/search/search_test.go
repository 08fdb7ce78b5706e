package search

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
)

func init() { testenv.SeedRapid() }

// failer is a test or a run of a property.
type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newProject(t testing.TB) *project.Project {
	testenv.Isolate(t)
	dir := t.TempDir()
	testenv.Git(t, dir, "init", "--quiet")
	p, err := project.Open(dir, "")
	check(t, err)
	return p
}

// logOf takes errors as "AREA|ERROR|CAUSE", of which the last two may be left out.
func logOf(errors ...string) []byte {
	var log []byte
	for _, e := range errors {
		f := strings.Split(e+"||", "|")
		log = fmt.Appendf(log, "[2027-01-02] AREA: %s\n  ERROR: %s\n  CAUSE: %s\n  STATUS: OPEN.\n\n", f[0], f[1], f[2])
	}
	return log
}

func titles(hits []Hit) (all []string) {
	for _, h := range hits {
		all = append(all, h.Title)
	}
	return all
}

func TestAnUpdatedIndexAnswersAsAFreshOne(t *testing.T) {
	kept, fresh := newProject(t), newProject(t)
	check(t, fresh.Files.Cache(project.CacheDir, nil)) // so that it never has a cache
	word := rapid.SampledFrom(strings.Fields("the lock pool leak retry slow cache userID 连接池 login"))
	sentence := rapid.Map(rapid.SliceOfN(word, 1, 3), func(w []string) string { return strings.Join(w, " ") })
	rapid.Check(t, func(r *rapid.T) {
		log := logOf(rapid.SliceOfN(sentence, rapid.SampledFrom([]int{0, 2 * shortlist}).Draw(r, "least"), 3*shortlist).Draw(r, "areas")...)
		q := Query{Text: sentence.Draw(r, "query"), Top: 1000}
		var answers [2]Result
		for i, p := range []*project.Project{kept, fresh} {
			check(r, p.Files.Cache("errors.txt", log))
			var err error
			answers[i], err = Find(t.Context(), p, q)
			check(r, err)
		}
		if !reflect.DeepEqual(answers[0], answers[1]) {
			r.Fatalf("got %v, want %v", answers[0], answers[1])
		}
		q.Top = rapid.IntRange(1, 2*shortlist).Draw(r, "top")
		few, err := Find(t.Context(), kept, q)
		check(r, err)
		all := answers[0].Hits
		if !reflect.DeepEqual(few.Hits, all[:min(q.Top, len(all))]) {
			r.Fatalf("the top %d are not the first of all", q.Top)
		}
		for i, h := range all {
			if !(h.Score >= 0 && h.Score <= all[max(i-1, 0)].Score && h.Score <= 1) {
				r.Fatalf("hit %d of %v is out of order", i, all)
			}
		}
	})
}

func TestOnlyChangedRecordsAreIndexed(t *testing.T) {
	p := newProject(t)
	for _, step := range []struct {
		areas []string
		want  int
	}{{[]string{"a", "b", "c"}, 3}, {[]string{"a", "b", "c"}, 0}, {[]string{"c", "new", "a"}, 1}} {
		check(t, p.Files.Cache("errors.txt", logOf(step.areas...)))
		indexed := 0
		_, err := Find(t.Context(), p, Query{Text: "a", Progress: func(done, _ int) { indexed = done }})
		if err != nil || indexed != step.want {
			t.Errorf("%v: indexed %d, want %d; %v", step.areas, indexed, step.want, err)
		}
	}
}

// server embeds a text by whether it speaks of pets, which the built-in model would not match to "zzz".
type server struct {
	received  []string
	length    int
	failAfter int // texts; 0 for never
}

func startServer(t *testing.T, model string) *server {
	s := &server{length: 2}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req struct{ Input []string }
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil || s.failAfter > 0 && len(s.received) >= s.failAfter {
			http.Error(w, `{"detail":"no credit"}`, http.StatusPaymentRequired)
			return
		}
		var data []string
		for i, text := range req.Input {
			s.received = append(s.received, strings.TrimSpace(text))
			vector := "0,1"
			if strings.Contains(text, "cat") || strings.Contains(text, "zzz") {
				vector = "1,0"
			}
			data = append(data, fmt.Sprintf(`{"index":%d,"embedding":[%s%s]}`, i, vector, strings.Repeat(",0", s.length-2)))
		}
		fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(data, ","))
	}))
	t.Cleanup(listener.Close)
	t.Setenv("ERRLOG_EMBEDDINGS_URL", listener.URL)
	t.Setenv("ERRLOG_EMBEDDINGS_MODEL", model)
	return s
}

// wantSent searches for "zzz", and checks the hit and the records that the server was sent.
func (s *server) wantSent(t *testing.T, p *project.Project, kind record.Kind, hit string, sent ...string) {
	t.Helper()
	s.received = nil
	got, err := Find(t.Context(), p, Query{Text: "zzz", Kind: kind})
	check(t, err)
	if !slices.Equal(titles(got.Hits), []string{hit}) || got.Model == BuiltIn || !slices.Equal(s.received[1:], sent) {
		t.Fatalf("got %+v after sending %q; want %q after %q", got, s.received, hit, sent)
	}
}

func TestRemoteVectorsAreCachedByModel(t *testing.T) {
	p := newProject(t)
	s := startServer(t, "one")
	check(t, p.Files.Cache("errors.txt", logOf("cat", "bus")))
	s.wantSent(t, p, "", "cat", "cat", "bus")
	s.wantSent(t, p, "", "cat")
	check(t, p.Files.Cache("errors.txt", logOf("van", "cat", "bus")))
	s.wantSent(t, p, "", "cat", "van")

	t.Setenv("ERRLOG_EMBEDDINGS_MODEL", "two")
	s.wantSent(t, p, "", "cat", "van", "cat", "bus")
	t.Setenv("ERRLOG_EMBEDDINGS_MODEL", "one")
	s.wantSent(t, p, "", "cat")
	s.length = 3
	s.wantSent(t, p, "", "cat", "van", "cat", "bus")
	s.wantSent(t, p, "", "cat")
}

func TestInlineVectorsServeOnlyTheirOwnModel(t *testing.T) {
	p := newProject(t)
	s := startServer(t, "voyage-code-3")
	t.Setenv("VOYAGE_API_KEY", "test")
	check(t, p.Files.Cache("errors.txt", logOf("an error is not sent for a search of notes")))
	check(t, p.Files.Cache("ailog.toml", []byte("[ailog]\nmodel = \"voyage-code-3\"\n")))
	check(t, p.Files.Cache(".ailog", []byte(`{"id":"1","msg":"by ailog","embedding":[0.5,0]}
{"id":"2","msg":"other model","embedding":[1,0],"embedding_model":"voyage-3"}
{"id":"3","msg":"other length","embedding":[1,0,0],"embedding_model":"voyage-code-3"}
{"id":"4","msg":"same model","embedding":[0,1],"embedding_model":"voyage-code-3"}
`)))
	s.wantSent(t, p, record.Work, "by ailog", "other model", "other length")
}

func TestAFailedCallFallsBackAndKeepsWhatArrived(t *testing.T) {
	p := newProject(t)
	s := startServer(t, "one")
	areas := []string{"cat"}
	for i := range 129 {
		areas = append(areas, fmt.Sprint("bus ", i))
	}
	check(t, p.Files.Cache("errors.txt", logOf(areas...)))
	s.failAfter = 100

	got, err := Find(t.Context(), p, Query{Text: "kitten", Top: 1})
	check(t, err)
	want := []string{"answering from the built-in model: cannot embed with one: HTTP 402: no credit"}
	if got.Model != BuiltIn || !slices.Equal(titles(got.Hits), []string{"cat"}) || !slices.Equal(got.Warnings, want) {
		t.Errorf("got %+v", got)
	}
	if _, err := Reindex(t.Context(), p, "", nil); err == nil {
		t.Error("Reindex hides the failure")
	}

	s.failAfter, s.received = 0, nil
	done, err := Reindex(t.Context(), p, "", nil)
	if err != nil || done.Records != 130 || done.Model != "one" || !slices.Equal(s.received, areas[128:]) {
		t.Errorf("got %+v, %v after sending %q", done, err, s.received)
	}
	s.wantSent(t, p, "", "cat")
}

func TestNearest(t *testing.T) {
	log := entry.Log{entry.Parse("errors.txt", string(logOf(
		"invoice total is off by a cent|totals differ from the ledger on three-line invoices|each line is rounded before the sum",
		"database connection pool exhausted|requests time out waiting for a connection|connections are not returned on the error path",
		"login redirect loop|users bounce between /login and /home|the session cookie has the wrong domain",
		"数据库连接池耗尽|请求超时|连接没有释放",
	)))}
	for added, want := range map[string][]string{
		"Invoice rounding error|sum of lines is a cent too high|rounding per line":          {"invoice total is off by a cent"},
		"db pool runs out of connections|timeout waiting for connection|leak in export job": {"database connection pool exhausted"},
		"连接池再次耗尽|请求等待连接超时|未知":                                                               {"数据库连接池耗尽"},
		"invoice PDF has no logo|the header is blank|the image path is relative":            nil,
		"login button is the wrong colour|it is grey|a css variable is missing":             nil,
		"x|?|-": nil,
	} {
		e := &entry.Parse("", string(logOf(added))).Entries[0]
		if got := titles(Nearest(log, e)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", added, got, want)
		}
		if got := Nearest(nil, e); got != nil {
			t.Errorf("%s: an empty log gives %v", added, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("parseHTTPDate 连接池", "the http date|连接")
	f.Add("_a_ \xff", "||")
	p := newProject(f)
	f.Fuzz(func(t *testing.T, query, fields string) {
		check(t, p.Files.Cache("errors.txt", logOf(fields, query)))
		got, _ := Find(t.Context(), p, Query{Text: query})
		if _, err := json.Marshal(got); err != nil { // as it does for a score that is not a number
			t.Fatal(err)
		}
	})
}
