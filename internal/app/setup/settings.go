package setup

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/templates"
)

// withLog returns the settings file with the log's name and layout set, so
// that the hooks see what init was told.
func withLog(src, file string, split bool) (string, error) {
	want, err := project.ParseConfig([]byte(src))
	if err == nil && want.Log.File != file {
		want.Log.File = file
		src, err = setKey(src, "log", "file", templates.JSONString(file), want)
	}
	if err == nil && split && !want.Log.Split {
		want.Log.Split = true
		src, err = setKey(src, "log", "split", "true", want)
	}
	return src, err
}

// withHistory returns the settings file with the scope and the types that fit a history.
func withHistory(src string, h *History) (string, error) {
	want, err := project.ParseConfig([]byte(src))
	if err == nil && len(h.Types) > 0 {
		want.Gate.Types = slices.Concat(want.Gate.Types, h.Types)
		src, err = setKey(src, "gate", "types", `["`+strings.Join(want.Gate.Types, `", "`)+`"]`, want)
	}
	if err == nil && want.Gate.Scope != h.Scope {
		want.Gate.Scope = h.Scope
		src, err = setKey(src, "gate", "scope", templates.JSONString(h.Scope), want)
	}
	return src, err
}

// setKey sets a key of a table. TOML has several ways to spell a
// table, so it tries each place and takes the first that reads as wanted.
func setKey(src, table, key, value string, want project.Config) (string, error) {
	eol, setting := block.LineEnd(src), key+" = "+value
	lines := strings.Split(src, eol)
	with := func(i int, line string) string {
		return strings.Join(slices.Replace(slices.Clone(lines), i, i+1, line), eol)
	}
	var inPlace, added []string
	for i, line := range lines {
		name, old, _ := strings.Cut(line, "=")
		if strings.HasSuffix(strings.TrimSpace(name), key) {
			_, comment, _ := strings.Cut(old, " #")
			inPlace = append(inPlace, with(i, strings.TrimPrefix(name, "# ")+"= "+value+strings.TrimSuffix(" #"+comment, " #")))
		}
		if strings.HasPrefix(strings.TrimSpace(line), "[") {
			added = append(added, with(i, line+eol+setting))
		}
		added = append(added, with(i, strings.Replace(line, "{", "{ "+setting+",", 1)))
	}
	appended := "[" + table + "]" + eol + setting + eol
	if src != "" {
		appended = strings.TrimSuffix(src, eol) + eol + eol + appended
	}
	for _, edited := range slices.Concat(inPlace, added, []string{appended, table + "." + setting + eol + src}) {
		if got, err := project.ParseConfig([]byte(edited)); err == nil && reflect.DeepEqual(got, want) {
			return edited, nil
		}
	}
	return "", hint.Add(fmt.Errorf("cannot find a place for %s.%s", table, key), fmt.Sprintf("set %s under [%s] yourself", setting, table))
}
