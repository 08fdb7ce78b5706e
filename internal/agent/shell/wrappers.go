package shell

import (
	"maps"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

// wrapper describes programs that run the rest of their arguments.
type wrapper struct {
	programs string
	verbs    string // one of these must come first, as in "pnpm exec"
	valued   string // options that take the next argument
	operands int    // its own arguments before the command
}

var wrappers = []wrapper{
	{programs: "command builtin nohup setsid caffeinate busybox winpty noglob unbuffer bunx cross-env"},
	{programs: "env", valued: "-u --unset -C --chdir -S --split-string"},
	{programs: "exec", valued: "-a"},
	{programs: "time", valued: "-f -o --format --output"},
	{programs: "nice ionice watch", valued: "-n -c --adjustment"},
	{programs: "stdbuf", valued: "-i -o -e"},
	{programs: "sudo doas", valued: "-u -g -h -p -C -D --user --group"},
	{programs: "xargs", valued: "-I -n -P -L -d -a -s -E"},
	{programs: "timeout gtimeout", valued: "-k -s --kill-after --signal", operands: 1},
	{programs: "flock taskset chrt", valued: "-w -E", operands: 1},
	{programs: "npx", valued: "-p --package"},
	{programs: "npm pnpm yarn bundle mise asdf", verbs: "exec dlx"},
	{programs: "direnv", verbs: "exec", operands: 1},
	{programs: "nix", verbs: "develop"},
	{programs: "uv poetry pipenv pipx", verbs: "run"},
}

// Unwrap returns the command that c starts through env, sudo, timeout and
// their like, or c itself.
func (c Command) Unwrap() Command {
	for range maxNested {
		inner, ok := c.unwrapOne()
		if !ok {
			break
		}
		c = inner
	}
	return c
}

func (c Command) unwrapOne() (Command, bool) {
	program := c.Program()
	i := slices.IndexFunc(wrappers, func(w wrapper) bool { return text.Among(program, w.programs) })
	if i < 0 {
		return c, false
	}
	w, args := wrappers[i], c.Args[1:]
	if w.verbs != "" {
		if len(args) == 0 || !text.Among(args[0], w.verbs) {
			return c, false
		}
		args = args[1:]
	}
	env := map[string]string{}
	maps.Copy(env, c.Env)
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		switch name, value, assigns := strings.Cut(arg, "="); {
		case program == "command" && text.Among(arg, "-v -V"), program == "flock" && text.Among(arg, "-c --command"):
			return c, false
		case program == "env" && text.Among(arg, "- -i --ignore-environment"):
			clear(env)
		case text.Among(arg, w.valued) && len(args) > 1:
			args = args[1:]
			switch {
			case program != "env":
			case text.Among(arg, "-u --unset"):
				delete(env, args[0])
			case text.Among(arg, "-C --chdir"):
				c.Dir = c.Path(args[0])
			default:
				args = slices.Concat(args[:1], strings.Fields(args[0]), args[1:])
			}
		case strings.HasPrefix(arg, "-"):
		case assigns:
			env[name] = value
		case w.operands > 0:
			w.operands--
		default:
			if program == "xargs" {
				args, c.FromXargs = slices.Concat(args, strings.Fields(c.Input)), true
			}
			c.Args, c.Env = args, env
			return c, true
		}
	}
	return c, false
}

// shellScript returns the text that a shell is given by -c or on its input.
func shellScript(c Command) string {
	inline := false
	for i := 1; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case text.Among(arg, "--rcfile --init-file"):
			i++
		case strings.HasPrefix(arg, "--"):
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			if strings.Contains(arg, "n") {
				return "" // only checks the syntax
			}
			inline = inline || strings.Contains(arg, "c")
			if strings.ContainsAny(arg, "oO") {
				i++
			}
		case inline:
			return arg
		default:
			return "" // a script file
		}
	}
	return c.Input
}

// commandOption returns the value of -c, for a program that hands it to a shell.
func commandOption(args []string) string {
	for i, arg := range args[:max(0, len(args)-1)] {
		if arg == "--command" || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c") {
			return args[i+1]
		}
	}
	return ""
}

// windowsScript returns the text that PowerShell or cmd is told to run.
func windowsScript(args []string) string {
	for i, arg := range args {
		if text.Among(strings.ToLower(arg), "-c -command /c") {
			return strings.Join(args[i+1:], " ")
		}
	}
	return ""
}

// FromPowerShell respells the simple commands of a PowerShell script as Bash:
// paths, escapes, here-strings, the call operator and environment variables.
func FromPowerShell(script string) string {
	script = strings.NewReplacer(
		"\r", "", `\`, "/", "`", `\`, "&&", "&&", ">&", ">&", "& ", " ",
		"@'\n", "'", "\n'@", "'", "@\"\n", `"`, "\n\"@", `"`,
		"$Env:", "$env:", "$ENV:", "$env:",
	).Replace(script)
	parts := strings.Split(script, "$env:")
	for i := 1; i < len(parts); i++ {
		name, value, ok := strings.Cut(parts[i], "=")
		if name = strings.TrimSpace(name); ok && !strings.ContainsAny(name, " \t\n;/\"'") {
			parts[i] = "export " + name + "=" + strings.TrimLeft(value, " ")
		} else {
			parts[i] = "$" + parts[i]
		}
	}
	return strings.Join(parts, "")
}
