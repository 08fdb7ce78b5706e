package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

var release = flag.String("release", "", "store the files that this build writes as those of this `version`")

const releasedDir = "testdata/released"

func init() {
	scriptCommands["vectorserver"] = vectorServer
	scriptCommands["store"] = store
}

// TestReleased runs open.txtar on the files of each release.
func TestReleased(t *testing.T) {
	scripts := map[string]string{}
	if *release != "" {
		scripts["write"] = readDoc(t, releasedDir+"/write.txtar")
	} else {
		stored, _ := filepath.Glob(releasedDir + "/*/files.txtar")
		for _, name := range stored {
			version := filepath.Base(filepath.Dir(name))
			// What only some releases have is checked by a script of their own, which runs last.
			own, _ := os.ReadFile(releasedDir + "/open-" + version + ".txtar")
			scripts[version] = readDoc(t, releasedDir+"/open.txtar") + string(own) + readDoc(t, name)
		}
	}
	dir := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	runScripts(t, dir)
}

// store archives the files that the last command listed, as those of the release.
func store(ts *testscript.TestScript, _ bool, _ []string) {
	var files txtar.Archive
	for name := range strings.FieldsSeq(ts.ReadFile("stdout")) {
		files.Files = append(files.Files, txtar.File{Name: name, Data: []byte(ts.ReadFile(name))})
	}
	dir := filepath.Join(releasedDir, *release)
	ts.Check(os.Mkdir(dir, 0o777)) // a release that is stored stays as it is
	ts.Check(os.WriteFile(filepath.Join(dir, "files.txtar"), txtar.Format(&files), 0o666))
}

// vectorserver serves one fixed embedding on loopback, and has errlog use it.
func vectorServer(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		for i := range request.Input {
			request.Input[i] = fmt.Sprintf(`{"index":%d,"embedding":[0.6,0,-0.8]}`, i)
		}
		fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(request.Input, ","))
	}))
	ts.Defer(server.Close)
	ts.Setenv("ERRLOG_EMBEDDINGS_URL", server.URL+"/v1")
	ts.Setenv("ERRLOG_EMBEDDINGS_MODEL", "tiny")
}
