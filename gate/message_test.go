package gate

import (
	"slices"
	"strings"
	"testing"
)

func TestMarkers(t *testing.T) {
	for message, want := range map[string][]Marker{
		"fix: a (AREA: x (y) z) (#31)":         {{"x (y) z", true}},
		"fix: a [AREA: x] [skip ci]":           {{"x", true}},
		"fix: a AREA: x y (#12)":               {{"x y", true}},
		"\ufefffix: a (area : x)\r\n":          {{"x", false}},
		"fix: a\n\n* b (LOG: x)\n* (AREA: y)":  {{"x", false}, {"y", false}},
		"fix: a (AREA: audit LOG: rotation)":   {{"audit LOG: rotation", true}},
		"log: fix rotation (AREA: x)":          {{"x", true}},
		"fix: a\n\nArea: b\nThe CI log: c":     nil,
		"fix(ui): a (see AREA: x) (AREA: y":    {{"x", true}, {"y", true}},
		"fix dialog: a; changelog: RUST_LOG: ": nil,
	} {
		if got := ParseMessage(message).Markers; !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", message, got, want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add("fix(a)!: b (AREA: x (y)) (#1)\n\nThis reverts commit abcdef1.\nNot-A-Fix: c\n#\n# d")
	f.Add("fixup! amend! [log: {area:")
	f.Fuzz(func(t *testing.T, src string) {
		m := ParseMessage(src)
		for _, marker := range m.Markers {
			if !strings.Contains(src, marker.Text) || strings.Contains(marker.Text, "\n") {
				t.Fatalf("the marker %q is not in a line of %q", marker.Text, src)
			}
		}
		_, _, _ = m.SaysFix(), m.Reverts(), m.SquashedInto(m)
		_, _, _ = m.Cosmetic(), m.Issue(), m.Type()
		for _, c := range []Cleanup{{}, {Origin: Flags, CommentChar: "auto"}, {Origin: Unknown, CommentString: "//"}} {
			if stored := c.Stored(src); len(stored) > len(src)+1 {
				t.Fatalf("%q grew to %q", src, stored)
			}
		}
	})
}
