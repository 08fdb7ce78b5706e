package host

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestSampleIsReadAndItsDenialKnown(t *testing.T) {
	for _, name := range Names() {
		for _, named := range []string{name, ""} {
			if named == "" && Named(name).Plugin {
				continue // a plugin always names its host
			}
			e, err := Parse(bytes.NewReader(Named(name).Sample(`C:\a "b"`)), named)
			if err != nil || e.Host.Name != name || e.Moment != BeforeTool || e.Dir != `C:\a "b"` || !strings.HasPrefix(e.Command, "git commit -n") {
				t.Errorf("%s as %q: %+v, %v", name, named, e, err)
			}
			if r := e.Deny("no"); !Denied([]byte(r.Stdout), r.Exit) {
				t.Errorf("%s: %+v is not a denial", name, r)
			}
			if r := e.Inform(`"decision":"deny"`); Denied([]byte(r.Stdout), r.Exit) {
				t.Errorf("%s: %+v is a denial", name, r)
			}
		}
	}
	if Denied(nil, ExitDeny) {
		t.Error("a bare exit 2 counts as errlog's denial")
	}
}

func TestOtherHostsRunClaudesHooks(t *testing.T) {
	for _, name := range []string{"cursor", "copilot"} {
		if e, _ := Parse(bytes.NewReader(Named(name).Sample("/")), "claude"); e.Host.Name != name {
			t.Errorf("%s was taken for %s", name, e.Host.Name)
		}
	}
}

func TestEdits(t *testing.T) {
	for input, want := range map[string][]Edit{
		`"Write","tool_input":{"file_path":"a","content":"n"}`:                                             {{Path: "a", New: "n", Whole: true}},
		`"MultiEdit","tool_input":{"file_path":"a","edits":[{"old_string":"o","new_string":"n"}]}`:         {{Path: "a", Old: "o", New: "n"}},
		`"multi_replace_string_in_file","tool_input":{"replacements":[{"filePath":"a"},{"filePath":"b"}]}`: {{Path: "a"}, {Path: "b"}},
		`"editFiles","tool_input":{"files":["a"]}`:                                                         {{Path: "a"}},
		`"apply_patch","tool_input":"*** Begin Patch\n*** Delete File: a\n*** End Patch"`:                  {{Path: "a", Whole: true}},
		`"apply_patch","tool_input":{"input":"*** Update File: a b\r\n@@\n-o\n+*** Add File: c\n"}`:        {{Path: "a b", Old: "o\n", New: "*** Add File: c\n"}},
		`"apply_patch","tool_input":{"command":"*** Update File: a\n*** Move to: b"}`:                      {{Path: "a", Whole: true}, {Path: "b", Whole: true}},
		`"Read","tool_input":{"file_path":"a"}`:                                                            nil,
	} {
		e, err := Parse(strings.NewReader(`{"hook_event_name":"PreToolUse","tool_name":`+input+`}`), "")
		if err != nil || !slices.Equal(e.Edits, want) {
			t.Errorf("%s: got %+v, %v", input, e.Edits, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(string(Named("cursor").Sample("/")))
	f.Add(`{"toolName":"edit","toolArgs":"{\"path\":\"a\"}","toolResult":{"resultType":"failure"}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		if e, err := Parse(strings.NewReader(payload), ""); err == nil {
			if r := e.Deny(payload); !Denied([]byte(r.Stdout), r.Exit) {
				t.Errorf("%+v", r)
			}
		}
	})
}

// The pipe stays open, so a reader that waits for its end never returns.
func TestPayloadIsReadToItsLastBrace(t *testing.T) {
	const payload = `{"tool_name":"Monitor","tool_input":{"command":"echo }"}}`
	utf16 := strings.Join(strings.Split(payload, ""), "\x00") + "\x00"
	for _, sent := range []string{payload, " " + payload + "\r\n", "\ufeff" + payload, "\ufeff\ufeff" + payload, "\xff\xfe\xff\xfe" + utf16} {
		r, w := io.Pipe()
		go func() { _, _ = io.WriteString(w, sent) }()
		if e, err := Parse(r, ""); err != nil || e.Command != "echo }" {
			t.Errorf("%q: got %q, %v", sent, e.Command, err)
		}
		_ = r.Close()
	}
}

func TestRepliesAreASCII(t *testing.T) {
	const told = "größe 😀 \"a\\b\"\n\tTEXT"
	reply := Event{Host: Named("cursor")}.Inform(told).Stdout
	if gjson.Get(reply, "additional_context").Str != told || strings.ContainsFunc(reply, func(r rune) bool { return r > '~' }) {
		t.Errorf("got %s", reply)
	}
}
