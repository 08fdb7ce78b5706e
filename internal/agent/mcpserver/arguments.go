package mcpserver

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/entry"
)

// parameter is one of a tool's. Its type is plain, as some clients reject a list of types.
type parameter struct {
	name, kind, help string
	required         bool
}

// The kinds of parameter, by their JSON type. An array holds strings.
const (
	stringKind = "string"
	numberKind = "integer"
	listKind   = "array"
)

// dirParameter is added to every tool.
var dirParameter = parameter{name: "dir", kind: stringKind, help: "the absolute path of the checkout, if you work in a git worktree"}

// entryParameters lists the fields of an entry as the parameters of add. Those of
// resolve name an entry in place of the fields that only a new one needs.
func entryParameters(isNew bool) []parameter {
	var all []parameter
	if !isNew {
		all = append(all, parameter{name: "entry", kind: stringKind, help: "the entry's id or AREA", required: true})
	}
	for _, spec := range entry.Specs() {
		p := parameter{name: spec.Key(), kind: stringKind, help: spec.ToolHelp, required: spec.Required && spec.Default == ""}
		if spec.List != nil {
			p.kind = listKind
		}
		if p.help == "" || p.required && !isNew {
			continue
		}
		// The output can stand in for the error. Add refuses an entry that has neither.
		p.required = p.required && spec.Name != entry.FieldError
		all = append(all, p)
	}
	return all
}

func schemaOf(parameters []parameter) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	for _, p := range parameters {
		property := &jsonschema.Schema{Type: p.kind, Description: p.help}
		if p.kind == listKind {
			property.Items = &jsonschema.Schema{Type: stringKind}
		}
		schema.Properties[p.name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, p.name)
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return schema
}

// readArguments checks a call's arguments, and returns them in the schema's types. Models
// often send null for an argument that they leave out, and a number or a list as a string.
func readArguments(raw json.RawMessage, schema *jsonschema.Schema) ([]byte, error) {
	arguments := map[string]any{}
	for name, given := range gjson.ParseBytes(raw).Map() {
		property := schema.Properties[name]
		if given.Type == gjson.Null || given.Raw == `""` && property != nil && property.Type == numberKind {
			continue
		}
		arguments[name] = given.Value()
		if property != nil {
			arguments[name] = convert(given, property.Type)
		}
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(arguments)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid arguments: %w", err)
	}
	return json.Marshal(arguments)
}

func convert(given gjson.Result, kind string) any {
	switch isString := given.Type == gjson.String; {
	case kind == stringKind && given.Type == gjson.Number:
		return given.Raw // an id of digits alone
	case kind == numberKind && isString:
		if n, err := strconv.Atoi(strings.TrimSpace(given.Str)); err == nil {
			return n
		}
	case kind == listKind && isString:
		var list []string
		if json.Unmarshal([]byte(given.Str), &list) == nil || given.Str == "" {
			return append([]string{}, list...)
		}
		return []string{given.Str}
	}
	return given.Value()
}
