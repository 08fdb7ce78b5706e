package signature

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkOf(b *testing.B) {
	for name, output := range map[string]string{
		"short":    nilPointer,
		"megabyte": strings.Repeat("web-1  | 10:11:12 GET /cart/items served from the cache in 3ms\n", 16_000) + nilPointer,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Of(output)
			}
		})
	}
}

func BenchmarkMatch(b *testing.B) {
	var repetitive strings.Builder
	for i := range maxMessages {
		fmt.Fprintf(&repetitive, "error: k%dx %s\n", i, strings.Repeat("a b ", 240))
	}
	for name, c := range map[string]struct{ output, logged string }{
		"unrelated":  {nilPointer, "the invoice total is a cent too high when three lines are rounded one by one"},
		"alike":      {nilPointer, "handleLogout dies: invalid memory address or nil pointer dereference"},
		"repetitive": {repetitive.String(), strings.Repeat(strings.Repeat("a b ", 240)+"\n", 60)},
	} {
		b.Run(name, func(b *testing.B) {
			f := Of(c.output)
			for b.Loop() {
				f.Match(c.logged)
			}
		})
	}
}
