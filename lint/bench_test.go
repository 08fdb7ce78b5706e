package lint

import (
	"flag"
	"os"
	"testing"

	"github.com/errlog-dev/errlog/entry"
)

var logFile = flag.String("log", "", "a log for BenchmarkSteps")

// BenchmarkSteps times, within one process, what most commands do with a log.
func BenchmarkSteps(b *testing.B) {
	data, err := os.ReadFile(*logFile)
	if err != nil {
		b.Skip("give a log with -log")
	}
	f, err := entry.Read("", data)
	if err != nil {
		b.Fatal(err)
	}
	for _, step := range []struct {
		name string
		run  func()
	}{
		{"read", func() { _, _ = entry.Read("", data) }},
		{"errors", func() { Errors(entry.Log{f}, nil) }},
		{"check", func() { Check(entry.Log{f}, []string{entry.Fixed, entry.Open}) }},
		{"find", func() { entry.Log{{Entries: f.Entries}}.Find("no such error") }},
		{"nearest", func() { entry.Log{f}.Nearest("no such error", 3) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				step.run()
			}
		})
	}
}
