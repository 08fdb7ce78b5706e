package worknotes

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/project"
)

// embeddings answers each text with its length, and counts the texts.
type embeddings struct {
	refuse atomic.Bool
	texts  atomic.Int32
}

func (e *embeddings) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || e.refuse.Load() {
		http.Error(w, `{"error": {"message": "no"}}`, http.StatusUnauthorized)
		return
	}
	type item struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var data []item
	for i, text := range request.Input {
		e.texts.Add(1)
		data = append(data, item{i, []float32{float32(len(text)), 1}})
	}
	_ = json.NewEncoder(w).Encode(map[string][]item{"data": data})
}

func TestInlineStorage(t *testing.T) {
	testenv.Isolate(t)
	p, err := project.Open(t.TempDir(), "")
	if err == nil {
		err = os.WriteFile(p.Files.Path(ailog.SettingsFile), []byte("[ailog]\nstorage = 'inline'\n"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	add := func(msg, warning string) {
		t.Helper()
		added, err := Add(t.Context(), p, Draft{Msg: msg})
		if got := strings.Join(added.Warnings, ""); err != nil || !strings.Contains(got, warning) || (got == "") != (warning == "") {
			t.Fatalf("Add(%q): %v, with warnings %q", msg, err, got)
		}
	}
	var service embeddings
	reindex := func(model string, sent int32) {
		t.Helper()
		t.Setenv("ERRLOG_EMBEDDINGS_MODEL", model)
		service.texts.Store(0)
		if _, err := Reindex(t.Context(), p, func(int, int) {}); err != nil || service.texts.Load() != sent {
			t.Fatalf("Reindex: %v, with %d texts sent; want %d", err, service.texts.Load(), sent)
		}
		notes, _, _ := ailog.Load(p.Files)
		if len(notes) != 3 {
			t.Fatalf("%d notes", len(notes))
		}
		for _, n := range notes {
			if vector, by := n.Vector(); by != model || !slices.Equal(vector, []float32{float32(len(n.Msg)), 1}) {
				t.Errorf("%q has %v by %q", n.Msg, vector, by)
			}
		}
	}

	add("offline", "no remote model is in use")
	server := httptest.NewServer(&service)
	defer server.Close()
	t.Setenv("ERRLOG_EMBEDDINGS_URL", server.URL+"/v1")
	t.Setenv("ERRLOG_EMBEDDINGS_MODEL", "first")
	add("sent", "")
	service.refuse.Store(true)
	add("not accepted", "errlog work reindex")
	service.refuse.Store(false)

	reindex("first", 2)
	reindex("first", 0)
	reindex("second", 3)
}
