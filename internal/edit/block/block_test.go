package block

import (
	"strings"
	"testing"
)

func TestSet(t *testing.T) {
	f := Fence{"<", ">"}
	for _, c := range []struct{ text, want string }{
		{"", "<\nnew\n>\n"},
		{"a\n", "a\n\n<\nnew\n>\n"},
		{"a", "a\n\n<\nnew\n>"},
		{"a\r\n", "a\r\n\r\n<\r\nnew\r\n>\r\n"},
		{"a\n<\nold\n>\nb\n", "a\n<\nnew\n>\nb\n"},
	} {
		if got, err := f.Set(c.text, "new"); err != nil || got != c.want {
			t.Errorf("Set(%q) = %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestLoneMarker(t *testing.T) {
	for _, text := range []string{"a\n<\nmine\n", "a\n>\n", "a\n<\nmine\n<\nb\n>\n"} {
		if _, err := (Fence{"<", ">"}).Set(text, "x"); err == nil || !strings.HasPrefix(err.Error(), "line 2:") {
			t.Errorf("Set(%q) gave %v, want an error about line 2", text, err)
		}
	}
}

func FuzzSetThenRemove(f *testing.F) {
	for _, seed := range []string{"", "a", "a\n", "a\n\n", "a\rb\r", "\n", "a\r\nb", "a\r\nb\n", "\ufeffa\n"} {
		f.Add(seed)
	}
	fence := Hash("errlog")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "errlog") {
			t.Skip()
		}
		with, err := fence.Set(text, "body\n")
		if body, _ := fence.Get(with); err != nil || body != "body\n" {
			t.Fatalf("Set(%q) = %q, %v", text, with, err)
		}
		if got, err := fence.Remove(with); err != nil || got != text {
			t.Fatalf("Remove(%q) = %q, %v; want %q", with, got, err, text)
		}
	})
}

func TestABlockInFencedCodeIsAnExample(t *testing.T) {
	f := Markdown("x")
	example := "~~~\n" + f.Begin + "\nshown\n" + f.End + "\n~~~\n"
	got, err := f.Set(example, "real")
	if want := example + "\n" + f.Begin + "\nreal\n" + f.End + "\n"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}
