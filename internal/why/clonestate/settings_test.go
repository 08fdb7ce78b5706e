package clonestate

import (
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

func load(t *testing.T, dir safefile.Dir, source string) (Settings, error) {
	if err := dir.Cache(SettingsFile, []byte(source)); err != nil {
		t.Fatal(err)
	}
	return LoadSettings(dir)
}

func TestSettings(t *testing.T) {
	dir := safefile.Dir(t.TempDir())
	s, err := load(t, dir, "\ufeff{\r\n\"autoDistill\": {\"enabled\": false}, \"distiller\": {\"model\": \"opus\"}, \"sync\": null}")
	if err != nil || s.AutoDistill.Enabled || s.AutoDistill.MinGrowthBytes != 15_360 || s.Distiller.Concurrency != 3 || s.Sync != "" {
		t.Errorf("got %+v, %v", s, err)
	}
	for source, want := range map[string]string{
		`{"sync": "manuel"}`:                   "not auto or manual",
		`{"distiller": {"backend": "openai"}}`: "not claude or api",
		`{"distiller": {"concurrency": 0}}`:    "from 1 to 32",
		"{\n\n\"redaction\": \"x\"}":           ".grepathy.json:3: redaction must be a list",
		`{"timeBudgetMs": "60000"}`:            "timeBudgetMs must be a whole number",
		`{} {}`:                                "after the closing brace",
	} {
		if _, err := load(t, dir, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(`{"distiller": {"backend": "api", "model": "haiku"}, "redaction": ["x"], "chunkChars": 5}`)
	dir := safefile.Dir(f.TempDir())
	f.Fuzz(func(t *testing.T, source string) {
		if s, err := load(t, dir, source); err == nil {
			if _, err := s.backend().WithDefaults(); err != nil || s.Distiller.Concurrency < 1 {
				t.Fatalf("took %+v: %v", s, err)
			}
		}
	})
}
