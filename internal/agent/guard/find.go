package guard

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/text"
)

// find judges `find` by what its action would do to each hook that it selects.
func (j judge) find(c shell.Command) Denial {
	args := c.Args[1:]
	tests := slices.IndexFunc(args, func(a string) bool { return strings.HasPrefix(a, "-") || a == "!" || a == "(" })
	action := slices.IndexFunc(args, func(a string) bool { return text.Among(a, "-delete -exec -execdir") })
	if action < 0 {
		return ""
	}
	run := []string{"rm", "{}"}
	if args[action] != "-delete" {
		run = args[action+1:]
		if end := slices.IndexFunc(run, func(a string) bool { return a == ";" || a == "+" }); end >= 0 {
			run = run[:end]
		}
	}
	selected := []string{shell.Unknown}
	for _, root := range args[:tests] {
		for _, below := range []string{"commit-msg", "hooks/commit-msg", ".git/hooks/commit-msg", "hooks", ".git/hooks"} {
			file := path.Join(root, below)
			// Further down, a hook counts only if it is there and is asked for by name.
			if ok, byName := selects(args[tests:action], path.Base(file)); ok && (below == "commit-msg" || byName && exists(c.Path(file))) {
				selected = append(selected, file)
			}
		}
	}
	for _, file := range selected {
		c.Args = nil
		for _, arg := range run {
			c.Args = append(c.Args, strings.ReplaceAll(arg, "{}", file))
		}
		if d := j.command(c.Unwrap()); d != "" {
			return d
		}
	}
	return ""
}

// selects applies find's tests to a hook or to the hooks folder. A test that is
// not known here is taken to pass it over.
func selects(tests []string, name string) (ok, byName bool) {
	for i, negated := 0, false; i < len(tests); i++ {
		passes := true
		switch test := tests[i]; {
		case test == "!" || test == "-not":
			negated = true
			continue
		case text.Among(test, "-print -print0 -depth -a"):
		case i+1 == len(tests):
			return false, false
		case text.Among(test, "-maxdepth -mindepth"):
			i++
		case test == "-type":
			i++
			passes = tests[i] == "f" && name != "hooks" || tests[i] == "d" && name == "hooks"
		case text.Among(test, "-name -iname"):
			i++
			passes, _ = path.Match(tests[i], name) // a bad pattern matches nothing
			byName = byName || passes && tests[i] != "*"
		default:
			return false, false
		}
		if passes == negated {
			return false, false
		}
		negated = false
	}
	return true, byName
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}
