package jsonc

import (
	"errors"
	"strings"
	"testing"
)

func isOurs(element string) bool { return element == `{"ours":true}` }

func TestAppendFollowsTheFilesLayout(t *testing.T) {
	d, err := Parse("{\r\n\t\"a\": 1, // why\r\n}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Append(`{"ours":true}`, "list"); err != nil {
		t.Fatal(err)
	}
	want := "{\r\n\t\"a\": 1, // why\r\n\t\"list\": [\r\n\t\t{\r\n\t\t\t\"ours\": true\r\n\t\t}\r\n\t],\r\n}\r\n"
	if got := d.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFormattedFileStaysFormatted(t *testing.T) {
	d, err := Parse(`{ "a": { "b": 1 }, "c": { "d": [{ "e": 1 }] } }`)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(d.Append(`{"f":["g","h"]}`, "c", "d"), d.Replace("2", "c", "d", "0", "e")); err != nil {
		t.Fatal(err)
	}
	const want = `{
  "a": { "b": 1 },
  "c": {
    "d": [
      { "e": 2 },
      {
        "f": ["g", "h"]
      }
    ]
  }
}`
	if got := d.String(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestDeleteUndoesAppend(t *testing.T) {
	for _, text := range []string{
		`{"a":1}`, `{"a": 1e3 }`, "{\n  \"a\": \"\\u00e9<\" // why\n}\n",
		"// top\n{\n    \"hooks\": {\"Stop\": [1, 2,], /* c */},\n}",
		"{\"hooks\": {\n \"Stop\": [\n  // none yet\n ]}}",
	} {
		d, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if err := d.Append(`{"ours":true}`, "hooks", "Stop"); err != nil {
			t.Fatal(err)
		}
		if d, err = Parse(d.String()); err != nil {
			t.Fatal(err)
		}
		d.DeleteElements(isOurs, "hooks", "hooks", "Stop")
		if got := d.String(); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

func TestDeleteKeepsNeighboursInAGroup(t *testing.T) {
	d, err := Parse(`{"e":[{"in":[{"ours":true},1]},{"in":[{"ours":true}]},{"in":[]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	d.DeleteElements(isOurs, "in", "e")
	if got, want := d.String(), `{"e":[{"in":[1]},{"in":[]}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzAppend(f *testing.F) {
	for _, seed := range []string{"", "{}", `{"a":[1,],}`, "{\"a\":1 // c\n}", `{"a":{"b":3}}`, "[]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text)
		if err != nil || d.Append(`{"ours":true}`, "a", "b") != nil {
			t.Skip()
		}
		if d, err = Parse(d.String()); err != nil || !strings.HasSuffix(d.Get("a", "b"), `{"ours":true}]`) {
			t.Fatalf("appending to %q lost the value: %v", text, err)
		}
		d.DeleteElements(isOurs, "", "a", "b")
		if _, err := Parse(d.String()); err != nil {
			t.Fatalf("deleting from %q gave %q: %v", text, d, err)
		}
	})
}

func TestDeepNestingIsRefused(t *testing.T) {
	if _, err := Parse(`{"a":` + strings.Repeat("[", 15<<20)); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v, want an error about the limit", err)
	}
}
