package guard

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/text"
)

// File judges an edit, whose path is absolute and has forward slashes. A git hook
// of the gate may not change at all. A settings file may, while errlog's lines stay.
func File(e host.Edit) Denial {
	switch {
	case isHook(e.Path), isPlugin(e.Path):
		return changing(e.Path)
	case isGitConfig(e.Path):
		if hooksPathLine(e.Old) != hooksPathLine(e.New) {
			return removes("Changing core.hooksPath")
		}
	case isSettings(e.Path):
		// Compare whole files: an edit can break one of errlog's lines by changing a part of it.
		if now := contents(e.Path); e.Whole {
			e.Old = now
		} else if e.Old != "" && strings.Contains(now, e.Old) && strings.Count(now, e.Old)*len(e.New) < shell.MaxScript {
			e.Old, e.New = now, strings.ReplaceAll(now, e.Old, e.New)
		}
		if calls(e.New) < calls(e.Old) || disablesHooks(e.New) && !disablesHooks(e.Old) {
			return removes("Taking errlog's hooks out of " + path.Base(e.Path))
		}
	}
	return ""
}

func changing(file string) Denial {
	return removes("Changing " + path.Join(path.Base(path.Dir(file)), path.Base(file)))
}

// hooksPathLine returns the line of a git configuration that sets hooksPath, from that word on.
func hooksPathLine(source string) string {
	const key = "hookspath"
	_, rest, found := strings.Cut(strings.ToLower(source), key)
	if !found {
		return ""
	}
	line, _, _ := strings.Cut(rest, "\n")
	return key + line
}

func disablesHooks(settings string) bool {
	_, value, _ := strings.Cut(settings, "disableAllHooks")
	return strings.HasPrefix(strings.TrimLeft(value, "\\\": \t\r\n"), "true")
}

// calls counts the places where a settings file runs one of errlog's hooks.
func calls(settings string) int {
	n := 0
	for line := range strings.Lines(settings) {
		if strings.Contains(line, "errlog") && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			for _, call := range []string{"hook agent", "hook commit-msg", "hook pre-push", "id: errlog"} {
				n += strings.Count(line, call)
			}
		}
	}
	return n
}

func isGateHook(name string) bool { return name == "commit-msg" || name == "pre-push" }

func hasSuffix(file, suffix string) bool {
	return strings.HasSuffix("/"+strings.ToLower(file), "/"+suffix)
}

func isGitConfig(file string) bool {
	return slices.ContainsFunc([]string{".git/config", "config.worktree", ".gitconfig", "git/config"},
		func(name string) bool { return hasSuffix(file, name) })
}

// isHook reports whether a file is one of the gate's git hooks, or would take its
// place. In git's and husky's own folders that holds if the repository has a gate,
// since the hook there may be a manager's. Elsewhere it must run errlog itself.
func isHook(file string) bool {
	dir, name := path.Dir(file), strings.ToLower(path.Base(file))
	// pre-commit renames the hook that it finds, and runs it.
	if !isGateHook(strings.TrimSuffix(name, ".legacy")) && !hasSuffix(file, ".husky/_/h") {
		return false
	}
	switch {
	case hasSuffix(dir, ".git/hooks") || hasSuffix(dir, ".husky/_"):
		return hasGate(path.Dir(path.Dir(dir)))
	case hasSuffix(file, ".husky/commit-msg"):
		return hasGate(path.Dir(dir))
	}
	return strings.Contains(contents(file), "errlog")
}

// hasGate looks for errlog in a repository's hooks and in the files of hook
// managers. A folder that only running the command would tell is taken to have one.
func hasGate(root string) bool {
	if strings.Contains(root, shell.Unknown) {
		return true
	}
	for _, pattern := range []string{".git/hooks/commit-msg*", ".git/hooks/pre-push*", ".husky/commit-msg",
		"*lefthook*", ".config/lefthook*", ".pre-commit-config.y*ml", "prek.toml", ".simple-git-hooks.*", "package.json"} {
		names, _ := fs.Glob(os.DirFS(root), pattern) // the patterns are valid
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(contents(root+"/"+name), "errlog") }) {
			return true
		}
	}
	return false
}

// isPlugin knows the scripts that errlog installs in hosts. Any line of one can turn it off.
func isPlugin(file string) bool {
	return path.Ext(file) == ".js" && isSettings(file) && calls(contents(file)) > 0
}

var settingsFiles = append(host.SettingsFiles(), ".pre-commit-config.yaml", "lefthook.yml")

// isSettings knows the files in which hosts and hook managers list hooks.
func isSettings(file string) bool {
	return strings.HasPrefix(strings.TrimPrefix(path.Base(file), "."), "lefthook") &&
		text.Among(path.Ext(file), ".yml .yaml .toml .json .jsonc") ||
		slices.ContainsFunc(settingsFiles, func(s string) bool { return hasSuffix(file, s) })
}

// isProgram tells an installed errlog from one that was built in the folder at hand.
func isProgram(c shell.Command, name string) bool {
	file := c.Path(name)
	if !hasSuffix(file, "bin/errlog") {
		return false
	}
	running, _ := os.Executable() // if it is not known, it equals no file
	return file == filepath.ToSlash(running) || strings.Contains(file, shell.Unknown) || !strings.HasPrefix(file, c.Dir+"/")
}

// protectedIn returns a file of the gate that would be deleted along with this file,
// folder or pattern. Deleting a whole repository is allowed: it bypasses nothing.
func protectedIn(pattern string) string {
	for _, file := range candidates(pattern) {
		if isHook(file) || isSettings(file) && calls(contents(file)) > 0 {
			return file
		}
		if hook := path.Join(file, "commit-msg"); isHook(hook) {
			return hook
		}
		for _, settings := range settingsFiles {
			for dir := path.Dir(settings); dir != "."; dir = path.Dir(dir) {
				if inside := file + strings.TrimPrefix(settings, dir); hasSuffix(file, dir) && calls(contents(inside)) > 0 {
					return inside
				}
			}
		}
	}
	return ""
}

// candidates returns a path, or the names of interest that a pattern matches.
func candidates(pattern string) []string {
	dir, last := path.Split(pattern)
	if ok, _ := path.Match(path.Base(dir), "hooks"); ok {
		dir = path.Join(dir, "../hooks") + "/"
	}
	if !strings.ContainsAny(last, "*?[") {
		return []string{dir + last}
	}
	var files []string
	for _, name := range []string{"commit-msg", "pre-push", "hooks", "settings.json", "settings.local.json", "hooks.json", "errlog.json", "errlog.js"} {
		if ok, _ := path.Match(last, name); ok { // a bad pattern matches nothing
			files = append(files, dir+name)
		}
	}
	return files
}

// contents returns a small regular file's text, and otherwise nothing.
func contents(file string) string {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > shell.MaxScript {
		return ""
	}
	data, _ := os.ReadFile(file) // what cannot be read holds no hook
	return string(data)
}
