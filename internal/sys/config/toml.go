// Package config reads settings files in TOML, and the user's own settings.
package config

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// MaxSize is the limit on a settings file.
const MaxSize = 1 << 20

// Setting is one key of a settings struct, whose fields are the file's tables.
type Setting struct {
	Key   string // table.name
	Tag   reflect.StructTag
	Value reflect.Value
}

// Settings lists the keys of a settings struct.
func Settings[T any](of *T) []Setting {
	var all []Setting
	for table, keys := range reflect.ValueOf(of).Elem().Fields() {
		for key, value := range keys.Fields() {
			all = append(all, Setting{table.Tag.Get("toml") + "." + key.Tag.Get("toml"), key.Tag, value})
		}
	}
	return all
}

// Choices are the values that the setting takes, or nil if it takes any.
func (s Setting) Choices() []string {
	if enum, ok := s.Tag.Lookup("enum"); ok {
		return strings.Split(enum, ",")
	}
	return nil
}

// DecodeTOML fills a settings struct from a file's contents. An unknown key or
// a syntax error is reported with the file's name and the line.
func DecodeTOML[T any](name string, data []byte, into *T) error {
	src, err := text.Decode(data)
	if err == nil {
		err = toml.NewDecoder(strings.NewReader(src)).DisallowUnknownFields().Decode(into)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return hint.Add(fmt.Errorf("%s:%d: unknown key %s", name, line, strings.Join(key, ".")), placeOf(key, Settings(into)))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %s", name, line, explain(bad, src, Settings(into)))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// placeOf says where a misplaced key belongs, or else which keys there are.
func placeOf(key toml.Key, settings []Setting) string {
	var known []string
	for _, s := range settings {
		if table, name, _ := strings.Cut(s.Key, "."); name == key[len(key)-1] {
			return fmt.Sprintf("write it as %s = ... under [%s]", name, table)
		}
		known = append(known, s.Key)
	}
	return "the keys are " + strings.Join(known, ", ")
}

// explain rewords the errors in which the library speaks of Go's types, or of
// one byte of a character.
func explain(bad *toml.DecodeError, src string, settings []Setting) string {
	message := strings.TrimPrefix(bad.Error(), "toml: ")
	for _, s := range settings {
		if s.Key == strings.Join(bad.Key(), ".") && strings.HasPrefix(message, "cannot ") {
			return s.Key + " must be " + map[reflect.Kind]string{
				reflect.String: "text in quotes", reflect.Int: "a whole number, without quotes",
				reflect.Bool: "true or false, without quotes", reflect.Slice: `a list, such as ["a", "b"]`,
			}[s.Value.Kind()]
		}
	}
	line, column := bad.Position()
	if lines := strings.Split(src, "\n"); line <= len(lines) && column <= len(lines[line-1]) {
		if r, size := utf8.DecodeRuneInString(lines[line-1][column-1:]); size > 1 {
			return fmt.Sprintf("unexpected character %#U: TOML takes only plain spaces and straight quotes", r)
		}
	}
	return message
}
