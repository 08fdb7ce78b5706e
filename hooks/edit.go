package hooks

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/pelletier/go-toml/v2"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/edit/jsonc"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/changeset"
)

// readText returns a file of the work tree, or nothing if it cannot be read.
func readText(p *project.Project, name string) string {
	src, _ := p.Files.ReadText(name, changeset.MaxSize)
	return src
}

func mentionsErrlog(p *project.Project, name string) bool {
	return strings.Contains(readText(p, name), "errlog")
}

// editJSON edits a settings file. One that the edit empties becomes nothing.
func editJSON(old string, edit func(*jsonc.Doc) error) (string, error) {
	doc, err := jsonc.Parse(old)
	if err != nil {
		return "", err
	}
	before := doc.String()
	switch err := edit(doc); {
	case err != nil:
		return "", err
	case doc.String() == before:
		return old, nil
	case doc.Empty():
		return "", nil
	}
	return doc.String(), nil
}

// indentedLike gives a new JSON file the indentation of another, which the project's formatter has set.
func indentedLike(model string, data []byte) []byte {
	indent := regexp.MustCompile(`^\{\r?\n([ \t]+)"`).FindStringSubmatch(model)
	if indent == nil {
		return data
	}
	return regexp.MustCompile(`(?m)^(  )+`).ReplaceAllFunc(data, func(spaces []byte) []byte {
		return []byte(strings.Repeat(indent[1], len(spaces)/2))
	})
}

// addTOML sets a marked block that holds a table, and checks that the file takes it.
func addTOML(old string, fence block.Fence, table string) (string, error) {
	edited, err := fence.Set(old, table)
	if err != nil {
		return "", err
	}
	return edited, toml.Unmarshal([]byte(edited), new(map[string]any))
}

// readConfig reads a file of YAML, TOML or JSON for look-ups. One that cannot be read holds nothing.
func readConfig(p *project.Project, name string) gjson.Result {
	var settings map[string]any
	switch src := readText(p, name); path.Ext(name) {
	case ".json", ".jsonc":
		if doc, err := jsonc.Parse(src); err == nil {
			return gjson.Parse(doc.Get())
		}
	case ".toml":
		_ = toml.Unmarshal([]byte(src), &settings)
	default:
		_ = yaml.Unmarshal([]byte(src), &settings)
	}
	data, _ := json.Marshal(settings)
	return gjson.ParseBytes(data)
}
