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
		src, err = setLogKey(src, "file", templates.JSONString(file), want)
	}
	if err == nil && split && !want.Log.Split {
		want.Log.Split = true
		src, err = setLogKey(src, "split", "true", want)
	}
	return src, err
}

// setLogKey sets a key of the log table. TOML has several ways to spell a
// table, so it tries each place and takes the first that reads as wanted.
func setLogKey(src, key, value string, want project.Config) (string, error) {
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
	table := "[log]" + eol + setting + eol
	if src != "" {
		table = strings.TrimSuffix(src, eol) + eol + eol + table
	}
	for _, edited := range slices.Concat(inPlace, added, []string{table, "log." + setting + eol + src}) {
		if got, err := project.ParseConfig([]byte(edited)); err == nil && reflect.DeepEqual(got, want) {
			return edited, nil
		}
	}
	return "", hint.Add(fmt.Errorf("cannot find a place for log.%s", key), fmt.Sprintf("set %s under [log] yourself", setting))
}
