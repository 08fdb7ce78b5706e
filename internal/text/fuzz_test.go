package text

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/shell"
)

func FuzzText(f *testing.F) {
	f.Add("a\x1b]0;title\a \u202e\U000e0041\u009b\x9b\r\nb")
	f.Add("it's $HOME `x` ~ *")
	f.Add(BOM + "caf\xe9")
	f.Fuzz(func(t *testing.T, s string) {
		if line := Line(s); strings.ContainsFunc(line, unicode.IsControl) || !utf8.ValidString(line) || Clean(line) != line {
			t.Errorf("Line gives %q", line)
		}
		if clipped := Clip(s, 5); utf8.RuneCountInString(clipped) > 5 || !strings.HasPrefix(s, strings.TrimSuffix(clipped, "…")) {
			t.Errorf("Clip gives %q", clipped)
		}
		if decoded, err := Decode([]byte("a" + s)); err != nil || decoded != "a"+s {
			t.Errorf("Decode gives %q, %v", decoded, err)
		}
		if decoded, err := Decode([]byte(BOM + s)); err != nil || decoded != s {
			t.Errorf("after a mark, Decode gives %q, %v", decoded, err)
		}
		encoded, _ := json.Marshal(s)
		encoded = EscapeJSON(encoded)
		var back string
		if err := json.Unmarshal(encoded, &back); err != nil || back != string([]rune(s)) || Clean(string(encoded)) != string(encoded) {
			t.Errorf("as JSON it is %q, %v", encoded, err)
		}
		word := Clean(s)
		if got, err := shell.Fields(ShellQuote(word), func(string) string { return "" }); err != nil || len(got) != 1 || got[0] != word {
			t.Errorf("a shell reads %s as %q, %v", ShellQuote(word), got, err)
		}
	})
}
