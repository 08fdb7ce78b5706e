package guard

import (
	"maps"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/text"
)

const hooksPath = "core.hookspath"

func (j judge) git(c shell.Command) Denial {
	c, settings := globalOptions(c)
	if len(c.Args) == 0 {
		return ""
	}
	verb, args := c.Args[0], c.Args[1:]
	if alias, ok := settings["alias."+strings.ToLower(verb)]; ok {
		if d := j.all(c.Script(aliasScript(alias) + " " + text.ShellJoin(args))); d != "" {
			return d
		}
	}
	switch verb {
	case "commit", "merge", "pull", "push":
		flag, harmless := readOptions(verb, args)
		_, moved := settings[hooksPath]
		switch off := managerSwitch(c.Env); {
		case harmless:
		case flag != "":
			return skips("`" + flag + "` on `git " + verb + "`")
		case moved:
			return skips("Setting core.hooksPath")
		case off != "":
			return skips("Setting " + off)
		}
	case "config":
		return j.config(c, args)
	case "lfs":
		forced := slices.Contains(args, "--force") || slices.Contains(args, "-f")
		if forced && text.Among(args[0], "install update") && !slices.Contains(args, "--skip-repo") && isHook(c.Path(".git/hooks/pre-push")) {
			return removes("`git lfs " + args[0] + " --force`")
		}
	case "rm", "mv":
		if !slices.ContainsFunc(args, func(a string) bool { return text.Among(a, "--cached -n --dry-run") }) {
			return fileChanges(c)
		}
	case "rebase", "submodule", "bisect":
		return j.all(c.Script(nestedScript(args)))
	}
	return ""
}

// globalOptions reads what stands between "git" and its verb. It returns the
// command from the verb on, and the settings given for this one run.
func globalOptions(c shell.Command) (shell.Command, map[string]string) {
	settings := map[string]string{}
	for name, key := range c.Env {
		if n, ok := strings.CutPrefix(name, "GIT_CONFIG_KEY_"); ok {
			settings[strings.ToLower(key)] = c.Env["GIT_CONFIG_VALUE_"+n]
		}
	}
	if strings.Contains(strings.ToLower(c.Env["GIT_CONFIG_PARAMETERS"]), hooksPath) {
		settings[hooksPath] = ""
	}
	args := c.Args[1:]
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		name, value, joined := strings.Cut(args[0], "=")
		if !joined && len(args) > 1 && text.Among(name, "-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix") {
			args = args[1:]
			value = args[0]
		}
		switch name {
		case "-h", "--help", "-v", "--version":
			return shell.Command{}, nil
		case "-C":
			c.Dir = c.Path(value)
		case "-c", "--config-env":
			key, value, _ := strings.Cut(value, "=")
			settings[strings.ToLower(key)] = value
		}
	}
	c.Args = args
	return c, settings
}

// grammar lists a verb's options whose value could be mistaken for a flag.
type grammar struct {
	valued   string // letters that take the rest of the word, or the next
	optional string // letters that take only the rest of the word
	long     string // names that take the next word
}

func grammarOf(verb string) grammar {
	switch verb {
	case "commit":
		return grammar{"mFCctU", "uS", "message file author date reedit-message reuse-message fixup squash " +
			"trailer template cleanup pathspec-from-file unified inter-hunk-context"}
	case "push":
		return grammar{"o", "", "repo receive-pack exec push-option recurse-submodules"}
	}
	return grammar{"mFsXo", "Srj", "message file strategy strategy-option cleanup into-name depth upload-pack server-option"}
}

// readOptions reads options as git does: bundled, abbreviated, among the
// operands, and the last one winning. It returns the flag that skips the
// hooks, if any, and whether the command makes no commit and sends none.
func readOptions(verb string, args []string) (flag string, harmless bool) {
	g := grammarOf(verb)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, long := strings.CutPrefix(arg, "--")
		abbreviates := func(full string) bool { return strings.HasPrefix(full, name) }
		switch {
		case arg == "--" || arg == "--end-of-options":
			return flag, harmless
		case !long && strings.HasPrefix(arg, "-"):
			letters := arg[1:]
			if at := strings.IndexAny(letters, g.valued+g.optional); at >= 0 {
				if at == len(letters)-1 && strings.Contains(g.valued, letters[at:]) {
					i++
				}
				letters = letters[:at]
			}
			hasN := strings.Contains(letters, "n")
			if hasN && verb == "commit" {
				flag = "-n"
			}
			harmless = harmless || hasN && verb == "push" || strings.Contains(letters, "h")
		case !long:
		case abbreviates("no-verify") && !abbreviates("no-verbose"):
			flag = "--no-verify"
		case abbreviates("verify") && !abbreviates("verbose"):
			flag = ""
		case name == "no-dry-run":
			harmless = false
		case text.Among(name, "help dry-run abort quit"):
			harmless = true
		case slices.ContainsFunc(strings.Fields(g.long), abbreviates):
			i++
		}
	}
	return flag, harmless
}

// managerSwitch names the variable that makes a hook manager skip errlog.
func managerSwitch(env map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		switch value := env[name]; {
		case name == "HUSKY" && value == "0",
			name == "SKIP_SIMPLE_GIT_HOOKS" && value == "1",
			name == "HUSKY_SKIP_HOOKS" && text.Among(value, "1 true"),
			name == "LEFTHOOK" && text.Among(value, "0 false"):
			return name + "=" + value
		case text.Among(name, "SKIP PREK_SKIP LEFTHOOK_EXCLUDE") && strings.Contains(value, "errlog"):
			return name + "=errlog"
		}
	}
	return ""
}

// config judges `git config`, in its old form and with subcommands.
func (j judge) config(c shell.Command, args []string) Denial {
	var words []string
	action := ""
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case text.Among(arg, "-f --file") && i+1 < len(args) && !isGitConfig(c.Path(args[i+1])):
			return ""
		case text.Among(arg, "-f --file --blob --type --default --comment --value"):
			i++
		case len(words) == 0 && text.Among(strings.TrimLeft(arg, "-"),
			"get get-all get-regexp get-urlmatch list l set unset unset-all remove-section rename-section"):
			action = strings.TrimLeft(arg, "-")
		case !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		}
	}
	if len(words) == 0 {
		return ""
	}
	sets := len(words) > 1 && (action == "" || action == "set")
	switch key := strings.ToLower(words[0]); {
	case key == hooksPath && (sets || strings.HasPrefix(action, "unset")),
		key == "core" && strings.HasSuffix(action, "-section"):
		return removes("Changing core.hooksPath")
	case key == "errlog.path" && sets: // the program that the hooks fall back on
		return removes("Changing errlog.path")
	case sets && strings.HasPrefix(key, "alias."):
		return j.all(c.Script(aliasScript(words[1])))
	}
	return ""
}

func aliasScript(alias string) string {
	if script, ok := strings.CutPrefix(alias, "!"); ok {
		return script
	}
	return "git " + alias
}

// nestedScript returns what `rebase --exec`, `submodule foreach` or
// `bisect run` is told to run.
func nestedScript(args []string) string {
	var lines []string
	for i, arg := range args {
		rest := args[i+1:]
		if script, ok := strings.CutPrefix(arg, "--exec="); ok {
			lines = append(lines, script)
		} else if text.Among(arg, "-x --exec") && len(rest) > 0 {
			lines = append(lines, rest[0])
		} else if text.Among(arg, "foreach run") {
			for len(rest) > 0 && strings.HasPrefix(rest[0], "-") {
				rest = rest[1:]
			}
			if len(rest) == 1 {
				return rest[0]
			}
			return text.ShellJoin(rest)
		}
	}
	return strings.Join(lines, "\n")
}
