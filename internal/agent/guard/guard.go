// Package guard tells whether a shell command or a file edit would skip or
// remove the commit gate. It denies nothing else. It starts no process, and
// looks at the disk only for a file that a command is about to change.
package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/text"
)

// Denial is the reason to stop a command, as told to whoever tried it. The
// empty Denial lets it run.
type Denial string

func skips(what string) Denial {
	return Denial(what + " skips this repository's commit gate. Log the error with `errlog add`, " +
		"name it in the commit message as (AREA: ...), and run the command again without that. " +
		"A change that is not a fix says so by its type, such as `feat:` or `refactor:`.")
}

func removes(what string) Denial {
	return Denial(what + " would turn off this repository's commit gate. If a commit was refused, log the error with " +
		"`errlog add` and name it in the message as (AREA: ...). `errlog doctor` checks the hooks; changing them is up to the user.")
}

// Script judges a Bash command line that would start in dir.
func Script(script, dir string) Denial {
	return judge{}.all(shell.Commands(script, dir))
}

// Command judges one program whose arguments are already split.
func Command(c shell.Command) Denial {
	return judge{}.command(c)
}

// judge counts how deep it is in commands that git or find start, because an
// alias can name itself.
type judge struct{ depth int }

func (j judge) all(commands []shell.Command) Denial {
	for i, c := range commands {
		if d := j.command(c); d != "" {
			return d
		}
		if c.FromXargs && i > 0 && commands[i-1].Program() == "find" { // find | xargs
			c.Args = slices.Concat(commands[i-1].Args, []string{"-exec"}, c.Args, []string{"{}"})
			if d := j.command(c); d != "" {
				return d
			}
		}
	}
	return ""
}

func (j judge) command(c shell.Command) Denial {
	j.depth++
	if j.depth > 4 {
		return ""
	}
	var d Denial
	switch program := c.Program(); program {
	case "git":
		d = j.git(c)
	case "find":
		d = j.find(c)
	case "errlog", "lefthook", "husky", "pre-commit", "prek":
		if uninstalls(c.Args[1:]) {
			d = removes("`" + program + " uninstall`")
		}
	}
	return cmp.Or(d, fileChanges(c))
}

// uninstalls reads the arguments of errlog or of a hook manager.
func uninstalls(args []string) bool {
	var words, hookTypes []string
	for i := 0; i < len(args); i++ {
		switch name, value, joined := strings.Cut(args[i], "="); {
		case text.Among(name, "-h --help --dry-run"):
			return false
		case text.Among(name, "-t --hook-type --log"):
			if !joined && i+1 < len(args) {
				i++
				value = args[i]
			}
			if name != "--log" {
				hookTypes = append(hookTypes, value)
			}
		case !strings.HasPrefix(name, "-"):
			words = append(words, name)
		}
	}
	return len(words) > 0 && words[0] == "uninstall" && (hookTypes == nil || slices.ContainsFunc(hookTypes, isGateHook))
}
