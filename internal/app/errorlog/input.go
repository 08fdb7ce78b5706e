package errorlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// FromLines reads AREA, ERROR, CAUSE, FIX and STATUS, a line each. The last two may be missing.
func FromLines(r io.Reader) (entry.Values, error) {
	const fields = 5
	src, err := safefile.ReadAllText(r, "the input", 2*fields*entry.MaxValue)
	if err != nil {
		return entry.Values{}, err
	}
	lines := strings.Split(strings.TrimRight(src, " \t\r\n"), "\n")
	if len(lines) < 3 || len(lines) > fields {
		return entry.Values{}, hint.New("the input must be AREA, ERROR and CAUSE, then FIX and STATUS if known, a line each",
			"or use flags, which take several lines: errlog add --area TEXT --error TEXT --cause TEXT")
	}
	lines = append(lines, "", "")
	return entry.Values{Area: lines[0], Error: lines[1], Cause: lines[2], Fix: lines[3], Status: lines[4]}, nil
}

// decodeEntry reads the next object. A list may be given as one string.
func decodeEntry(dec *json.Decoder) (entry.Values, error) {
	var object map[string]json.RawMessage
	if err := dec.Decode(&object); err != nil {
		return entry.Values{}, err
	}
	for key, value := range object {
		isList := func(s entry.Spec) bool { return s.List != nil && strings.EqualFold(s.Name, key) }
		if value[0] == '"' && slices.ContainsFunc(entry.Specs(), isList) {
			object[key] = slices.Concat([]byte("["), value, []byte("]"))
		}
	}
	data, _ := json.Marshal(object) // it was JSON a moment ago
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields() // a misspelled key would lose its value
	var v struct {
		View
		// What show, add and resolve print beside an entry.
		Commits, Similar, Elsewhere json.RawMessage
		Suggested                   json.RawMessage `json:"suggested_forbid"`
	}
	err := strict.Decode(&v)
	return v.Values, err
}

// FromJSON reads entries in the shape that list --json prints: one object, several, or an array.
func FromJSON(r io.Reader, name string) ([]entry.Values, error) {
	src, err := safefile.ReadAllText(r, name, entry.MaxLog)
	if err != nil {
		return nil, err
	}
	dec := json.NewDecoder(strings.NewReader(src))
	array := strings.HasPrefix(strings.TrimSpace(src), "[")
	if array {
		_, _ = dec.Token() // the bracket, as was just seen
	}
	var drafts []entry.Values
	for dec.More() && err == nil {
		var v entry.Values
		v, err = decodeEntry(dec)
		drafts = append(drafts, v)
	}
	if array && err == nil {
		_, err = dec.Token()
	}
	switch {
	case err != nil:
		return nil, hint.Add(fmt.Errorf("%s, entry %d: %w", name, max(len(drafts), 1), err),
			"give an object with area, error and cause, or an array of them")
	case strings.TrimSpace(src[dec.InputOffset():]) != "":
		return nil, fmt.Errorf("%s: text follows the JSON", name)
	case len(drafts) == 0:
		return nil, fmt.Errorf("%s holds no entry", name)
	}
	return drafts, nil
}

// FromRoot turns paths as typed in the working folder into FILES. One that
// exists only from the root, and a bare pattern such as *.go, stay as they are.
func FromRoot(p *project.Project, typed []string) ([]string, error) {
	var files []string
	for _, list := range typed {
		for path := range strings.SplitSeq(list, ",") {
			if path = strings.TrimSpace(path); path == "" {
				continue
			}
			_, hereErr := os.Lstat(path)
			_, rootErr := os.Lstat(p.Files.Path(path))
			rel, err := p.Rel(path)
			switch {
			case pathmatch.IsGlob(path) && !strings.Contains(path, "/"), hereErr != nil && rootErr == nil:
				rel = pathmatch.Normal(path)
			case err != nil && hereErr != nil && safefile.Inside(path):
				rel = pathmatch.Normal(path) // the log is elsewhere, by --log
			case err != nil:
				return nil, err
			case rel == ".":
				rel = "**"
			}
			files = append(files, rel)
		}
	}
	return files, nil
}

// TestsFromRoot turns PATH or PATH::NAME, as typed in the working folder, into values of TEST.
func TestsFromRoot(p *project.Project, typed []string) ([]string, error) {
	var tests []string
	for _, value := range typed {
		path, name, _ := strings.Cut(value, "::")
		files, err := FromRoot(p, []string{path})
		if err != nil {
			return nil, err
		}
		test, ok := entry.ParseTest(strings.Join(files, ",") + "::" + name)
		if !ok {
			return nil, fmt.Errorf("%q names no test: write PATH or PATH::NAME", text.Clip(value, 80))
		}
		tests = append(tests, test.String())
	}
	return tests, nil
}
