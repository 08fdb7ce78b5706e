package project

import (
	"testing"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

func TestParseNamesTheCause(t *testing.T) {
	const plainOnly = ": TOML takes only plain spaces and straight quotes"
	for src, want := range map[string]string{
		"split = true\n":                     "1: unknown key split\nhint: write it as split = ... under [log]",
		"[gate]\ngate.scope = 'all-code'\n":  "2: unknown key gate.gate.scope\nhint: write it as scope = ... under [gate]",
		"[start]\nbudget = '3000'\n":         "2: start.budget must be a whole number, without quotes",
		"[log]\nsplit = 'true'\n":            "2: log.split must be true or false, without quotes",
		"[gate]\ndocs = '*.md'\n":            `2: gate.docs must be a list, such as ["a", "b"]`,
		"[gate]\nscope = ['fixes']\n":        "2: gate.scope must be text in quotes",
		"gate.undo = false\n":                "1: gate.undo must be text in quotes",
		"[gate]\n\nundo = 'stop'\n":          `3: gate.undo is "stop"; it must be one of block, warn, off`,
		"[gate]\nscope = “fixes”\n":          "2: unexpected character U+201C '“'" + plainOnly,
		"[gate]\nscope =\u00a0\"fixes\"\r\n": "2: unexpected character U+00A0" + plainOnly,
	} {
		if _, err := ParseConfig([]byte(src)); err == nil || hint.Explain(err) != gate.SettingsFile+":"+want {
			t.Errorf("Parse(%q): %v; want %s", src, err, want)
		}
	}
}
