package signature

import (
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// runnerPrefix matches what a runner writes before each line of another program's output.
var runnerPrefix = sync.OnceValue(func() *regexp.Regexp {
	const time = `(\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)?`
	forms := []string{
		`[^\t]+\t[^\t]+\t\x{feff}?` + time, // gh run view --log: the job, the step and the time
		time,                               // most CI systems
		`\[` + time + `\]( │)?`,            // Jenkins, and many hosting services
		`[A-Za-z][\w.-]+ +\|`,              // Compose, foreman, PM2
		`(@[\w.-]+/)?[\w.-]+(:[a-z][\w-]*){1,3}:`,              // Turborepo
		`\w[\w.-]*/[\w./-]+ [a-z][\w:-]*:`,                     // pnpm -r: the package's folder and the script
		`@[\w.-]+/[\w.-]+:`,                                    // Lerna, Nx
		`➤ YN\d{4}:`,                                           // Yarn
		`\[[^\]]+/[^\]]+\] +\|`,                                // act
		`(app|heroku)\[[\w.]+\]:`,                              // Heroku
		`[A-Z][a-z]{2} +\d+ ` + time + ` \S+ [\w.@-]+\[\d+\]:`, // journalctl, syslog
		`#\d+ \d+\.\d+`,                                        // BuildKit
		`\[[a-z\d][\w:.@/-]*\]`,                                // mise, concurrently, kubectl logs --prefix
	}
	return regexp.MustCompile(`^((` + strings.Join(forms, "|") + `)( |$))+`)
})

// splitLines returns an output's lines as its program wrote them, without colours or a runner's prefix.
func splitLines(output string) []string {
	output = strings.NewReplacer("\r\n", "\n", "\r", "\n", "：", ": ", "，", ", ").Replace(ansi.Strip(output))
	lines := strings.Split(output, "\n")
	for i, s := range lines {
		s = s[:min(len(s), maxLine)]
		prefix := runnerPrefix().FindString(s)
		for _, level := range []string{"[error]", "[fatal]", "[warn"} {
			prefix, _, _ = strings.Cut(prefix, level) // these are the program's own
		}
		lines[i] = strings.TrimRight(s[len(prefix):], " \t")
	}
	return lines
}
