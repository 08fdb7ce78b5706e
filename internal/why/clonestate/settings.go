package clonestate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/why/backend"
)

// SettingsFile holds the team's settings, in grepathy's format.
const SettingsFile = ".grepathy.json"

// Settings are committed, so they name no program and no address.
type Settings struct {
	Distiller struct {
		Backend     string `json:"backend"`
		Model       string `json:"model"`
		Concurrency int    `json:"concurrency"`
	} `json:"distiller"`
	Redaction    []string `json:"redaction"`
	TimeBudgetMs int32    `json:"timeBudgetMs"`
	ChunkChars   int      `json:"chunkChars"` // 0 leaves it to the back end
	Sync         string   `json:"sync"`       // auto, manual, or empty for the default
	AutoDistill  struct {
		Enabled        bool  `json:"enabled"`
		MinIntervalMs  int32 `json:"minIntervalMs"`
		MinGrowthBytes int64 `json:"minGrowthBytes"`
	} `json:"autoDistill"`
	SelfOnly bool `json:"selfOnly"`
}

// LoadSettings reads a work tree's settings. A key that it does not know is an
// error, for a misspelt "redaction" would send what it should hide.
func LoadSettings(files safefile.Dir) (Settings, error) {
	s := Settings{TimeBudgetMs: 60_000}
	s.Distiller.Backend, s.Distiller.Concurrency = backend.Claude, 3
	s.AutoDistill.Enabled, s.AutoDistill.MinIntervalMs, s.AutoDistill.MinGrowthBytes = true, 180_000, 15_360
	source, err := files.ReadText(SettingsFile, config.MaxSize)
	if err != nil || strings.TrimSpace(source) == "" {
		return s, err
	}
	line := ""
	dec := json.NewDecoder(strings.NewReader(source))
	dec.DisallowUnknownFields()
	if err = dec.Decode(&s); err != nil {
		line = lineOf(source, err)
		if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s must be %s", cmp.Or(e.Field, "the file"), wanted(e.Type.Kind()))
		}
	} else if _, more := dec.Token(); !errors.Is(more, io.EOF) {
		err = errors.New("there is text after the closing brace")
	} else {
		err = s.check()
	}
	if err != nil {
		return s, SettingsError(line, err)
	}
	return s, nil
}

// SettingsError reports a mistake in the team's settings, at a line such as ":3" if that is known.
func SettingsError(line string, err error) error {
	return hint.Add(fmt.Errorf("%s%s: %s", SettingsFile, line, strings.TrimPrefix(err.Error(), "json: ")),
		"nothing is distilled until this is mended")
}

func wanted(kind reflect.Kind) string {
	return cmp.Or(map[reflect.Kind]string{
		reflect.Struct: "an object in { }", reflect.Slice: "a list in [ ]", reflect.String: "text in quotes", reflect.Bool: "true or false",
	}[kind], "a whole number of up to nine digits, with no quotes or point")
}

func lineOf(source string, err error) string {
	at := -1
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		at = int(e.Offset)
	} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		at = int(e.Offset)
	} else if _, key, ok := strings.Cut(err.Error(), "unknown field "); ok {
		at = strings.Index(source, key)
	}
	if at < 0 {
		return ""
	}
	return fmt.Sprintf(":%d", 1+strings.Count(source[:min(at, len(source))], "\n"))
}

func (s Settings) check() error {
	switch {
	case s.Distiller.Backend != backend.Claude && s.Distiller.Backend != backend.API:
		return fmt.Errorf("distiller.backend is %q, not claude or api; choose any other with errlog why init --backend", s.Distiller.Backend)
	case s.Sync != "" && s.Sync != "auto" && s.Sync != "manual":
		return fmt.Errorf("sync is %q, not auto or manual", s.Sync)
	case s.Distiller.Concurrency < 1 || s.Distiller.Concurrency > 32:
		return errors.New("distiller.concurrency must be from 1 to 32")
	case s.ChunkChars < 0 || s.ChunkChars > 2_000_000:
		return errors.New("chunkChars must be from 1 to 2000000")
	case s.TimeBudgetMs < 1:
		return errors.New("timeBudgetMs must be more than 0")
	case s.AutoDistill.MinIntervalMs < 0 || s.AutoDistill.MinGrowthBytes < 0:
		return errors.New("the thresholds of autoDistill cannot be negative")
	}
	return backend.CheckModel(s.Distiller.Model)
}

// Budget is the time that a push may wait for the model.
func (s Settings) Budget() time.Duration { return time.Duration(s.TimeBudgetMs) * time.Millisecond }

// ChunkSize is the bytes of transcript in one question. A local server's
// context is often only 4,096 tokens.
func (s Settings) ChunkSize(b backend.Backend) int {
	if b.Kind == backend.OpenAI {
		return cmp.Or(s.ChunkChars, 6_000)
	}
	return cmp.Or(s.ChunkChars, 100_000)
}
