package transcript

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/errlog-dev/errlog/internal/text"
)

// withSubcommands is the programs whose first argument says what they do. Any
// other program's may be a password, a host or a customer's name.
const withSubcommands = "apt apt-get aws az brew bun bundle cargo composer conda deno docker docker-compose dotnet errlog flutter " +
	"gcloud gem gh git glab go golangci-lint gradle gradlew helm just kubectl make mise mix mvn npm npx pip pip3 pnpm podman " +
	"poetry rails rake ruff rustup swift systemctl task terraform uv yarn"

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	// maxCommand is how much is parsed. The parser recurses, and no command that names much is longer.
	maxCommand = 8 << 10
)

// addCommand adds the programs that a shell command runs, with their subcommands and no other argument.
func (r *Record) addCommand(command string) {
	if programs := programsIn(command); len(programs) > 0 {
		r.add(Action, "ran "+strings.Join(programs, "; "))
	}
}

func programsIn(command string) (programs []string) {
	if len(command) > maxCommand {
		return programsIn(leadingWords(command))
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil && leadingWords(command) != command {
		return programsIn(leadingWords(command))
	} else if err != nil {
		return nil
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			if program := programOf(call); program != "" && !slices.Contains(programs, program) {
				programs = append(programs, program)
			}
		}
		// What looks like a command within an argument or a here-document may only be text.
		_, isWord := node.(*syntax.Word)
		return !isWord
	})
	return programs
}

// leadingWords is all that is taken from a command that cannot be read as a POSIX shell's.
func leadingWords(command string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(command), "\n")
	words := strings.Fields(first[:min(len(first), 100)])
	return strings.Join(words[:min(len(words), 2)], " ")
}

func programOf(call *syntax.CallExpr) string {
	if len(call.Args) == 0 {
		return ""
	}
	program := path.Base(call.Args[0].Lit())
	if !isName(strings.ToLower(program), "0123456789._+-") {
		return ""
	}
	if len(call.Args) > 1 && text.Among(program, withSubcommands) && isName(call.Args[1].Lit(), "-:") {
		return program + " " + call.Args[1].Lit()
	}
	return program
}

// isName reports whether a word is short, starts with a letter, and goes on in letters and the given characters.
func isName(word, more string) bool {
	return len(word) <= 30 && strings.IndexAny(word, lowerCase) == 0 && strings.Trim(word, lowerCase+more) == ""
}
