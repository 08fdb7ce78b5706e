package guard

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/text"
)

// fileChanges judges what a command does to files, by its redirections and,
// for the usual file tools, by its arguments.
func fileChanges(c shell.Command) Denial {
	for _, w := range c.Writes {
		if d := written(c, w); d != "" {
			return d
		}
	}
	if len(c.Args) == 0 {
		return ""
	}
	args := c.Args[1:]
	files := shell.Operands(args)
	switch c.Program() {
	case "rm", "unlink", "shred", "trash", "truncate", "remove-item", "ri", "del", "erase", "rd", "rmdir",
		"rename-item", "ren", "clear-content":
		return removed(c, files)
	case "mv", "move", "move-item":
		sources, targets := copyEnds(args)
		return cmp.Or(removed(c, sources), replaced(c, sources, targets))
	case "cp", "ln", "install", "rsync", "copy", "copy-item":
		sources, targets := copyEnds(args)
		return replaced(c, sources, targets)
	case "chmod":
		if !slices.ContainsFunc(args, dropsRunBit) {
			return ""
		}
		return removed(c, slices.DeleteFunc(files, func(f string) bool { return isSettings(c.Path(f)) }))
	case "dd":
		for _, arg := range args {
			if file, ok := strings.CutPrefix(arg, "of="); ok {
				return removed(c, []string{file})
			}
		}
	case "tee", "set-content", "out-file":
		return writtenAll(c, files, slices.Contains(args, "-a") || slices.Contains(args, "--append"))
	case "sed", "gsed", "perl", "ruby":
		if c.EditsInPlace() {
			// An edit that names errlog is taken to be about its lines.
			return writtenAll(c, files, !strings.Contains(strings.Join(args, " "), "errlog"))
		}
	case "add-content", "vi", "vim", "nvim", "nano", "ed", "ex", "patch":
		if !slices.Contains(args, "-R") || c.Program() == "patch" {
			return writtenAll(c, files, true)
		}
	}
	return ""
}

func removed(c shell.Command, names []string) Denial {
	for _, name := range names {
		if isProgram(c, name) {
			return changing(c.Path(name))
		}
		if file := protectedIn(c.Path(name)); file != "" {
			return changing(file)
		}
	}
	return ""
}

// replaced judges a copy. Settings may be replaced by a file that keeps errlog's
// lines, or by one that is yet to be made, as in `jq ... > new && mv new old`.
func replaced(c shell.Command, sources, targets []string) Denial {
	if len(targets) != 1 || !isSettings(c.Path(targets[0])) {
		return removed(c, targets)
	}
	source := c.Path(sources[0])
	if !exists(source) {
		return ""
	}
	return File(host.Edit{Path: c.Path(targets[0]), New: contents(source), Whole: true})
}

// writtenAll judges writing to files. With keeps, the lines that they have now are not lost.
func writtenAll(c shell.Command, names []string, keeps bool) (d Denial) {
	for _, name := range names {
		d = cmp.Or(d, written(c, shell.Write{Path: name, Append: keeps}))
	}
	return d
}

func written(c shell.Command, w shell.Write) Denial {
	if c.Program() == "cat" && len(c.Args) == 2 && c.Input == "" && !w.Append && isSettings(c.Path(w.Path)) {
		return replaced(c, c.Args[1:], []string{w.Path})
	}
	for _, file := range candidates(c.Path(w.Path)) {
		// What another program will print is not known, and may well keep errlog's lines.
		known := len(c.Args) == 0 || c.Input != "" || text.Among(c.Program(), "echo printf : true sed gsed perl ruby set-content")
		e := host.Edit{Path: file, Whole: !w.Append && known}
		if isGitConfig(file) || isSettings(file) {
			e.New = c.Input
			if text.Among(c.Program(), "echo printf") || isGitConfig(file) {
				e.New += strings.Join(c.Args, " ")
			}
		}
		if d := File(e); d != "" {
			return d
		}
	}
	return ""
}

// copyEnds returns the sources of a copy or move, and the files it may replace.
func copyEnds(args []string) (sources, targets []string) {
	sources = shell.Operands(args)
	if len(sources) < 2 {
		return sources, nil
	}
	at := len(sources) - 1
	if i := slices.Index(args, "-t"); i >= 0 && i+1 < len(args) {
		at = max(0, slices.Index(sources, args[i+1]))
	}
	target := sources[at]
	sources = slices.Delete(sources, at, at+1)
	if base := path.Base(target); isGateHook(base) || isSettings(target) || base == "h" {
		targets = append(targets, target)
	}
	for _, source := range sources {
		if base := path.Base(source); isGateHook(base) {
			targets = append(targets, path.Join(target, base))
		}
	}
	return sources, targets
}

// dropsRunBit reads a mode of chmod.
func dropsRunBit(mode string) bool {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits&0o100 == 0
	}
	runs := true
	for clause := range strings.SplitSeq(mode, ",") {
		change := strings.TrimLeft(clause, "ugoa")
		who := strings.TrimSuffix(clause, change)
		if change == "" || strings.Trim(change, "+-=rwxXst") != "" {
			return false
		}
		if who != "" && !strings.ContainsAny(who, "ua") {
			continue
		}
		switch hasX := strings.ContainsAny(change, "xX"); change[0] {
		case '=':
			runs = hasX
		case '+':
			runs = runs || hasX
		case '-':
			runs = runs && !hasX
		}
	}
	return !runs
}
