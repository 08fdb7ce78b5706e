package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/edit/jsonc"
	"github.com/errlog-dev/errlog/internal/edit/yamledit"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/templates"
)

const lefthookMark = "call_lefthook"

// lefthookConfigs returns those of lefthook's files that the project has; suffix
// is "-local" for the personal ones.
func lefthookConfigs(p *project.Project, suffix string) []string {
	var found []string
	for _, ext := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		for _, base := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
			if name := base + suffix + ext; exists(p.Files.Path(name)) {
				found = append(found, name)
			}
		}
	}
	return found
}

func allLefthookConfigs(p *project.Project) []string {
	return append(lefthookConfigs(p, ""), lefthookConfigs(p, "-local")...)
}

func inLefthook(p *project.Project, name Name) bool {
	return slices.ContainsFunc(allLefthookConfigs(p), func(file string) bool { return name.calledIn(readText(p, file)) })
}

// addLefthook reports whether the hook is lefthook's to run.
func (in *Installer) addLefthook(ctx context.Context, name Name) (bool, error) {
	files := lefthookConfigs(in.p, "")
	if len(files) == 0 || inLefthook(in.p, name) {
		return len(files) > 0, nil
	}
	// lefthook would disable the user's own hook as soon as it had this one to install.
	slot := in.hook(name, "")
	foreign := slot.exists && !slot.has(lefthookMark) && !slot.isShim() && slot.replacedTool() == ""
	if foreign || !slot.has(lefthookMark) && in.hook(name, templates.EarlierSuffix).exists {
		return false, nil
	}
	if in.SelfOnly {
		files = append(lefthookConfigs(in.p, "-local"), "lefthook-local.yml")
	}
	h := templates.Lefthook{Hook: name.template(), Config: files[0]}
	_, err := in.editManager(ctx, files[0], func(old string) (string, error) {
		switch path.Ext(files[0]) {
		case ".toml":
			return addTOML(old, name.fence(), h.TOML())
		case ".json", ".jsonc":
			return editJSON(old, func(doc *jsonc.Doc) error {
				return doc.Add(h.JSON(), h.Name, "commands", "errlog")
			})
		}
		return yamledit.Insert(old, name.fence(), h.YAML(), h.Name, "commands")
	})
	return true, err
}

func (in *Installer) removeLefthook(ctx context.Context, name Name) error {
	var errs []error
	for _, file := range allLefthookConfigs(in.p) {
		errs = append(errs, in.Strip(ctx, file, func(old string) (string, error) {
			switch path.Ext(file) {
			case ".toml":
				return name.fence().Remove(old)
			case ".json", ".jsonc":
				return editJSON(old, func(doc *jsonc.Doc) error {
					if name.calledIn(doc.Get(name.file(), "commands", "errlog")) {
						doc.Delete(name.file(), "commands", "errlog")
					}
					return nil
				})
			}
			return yamledit.Remove(old, name.fence(), "", name.file(), "commands")
		}))
	}
	return errors.Join(errs...)
}

func lefthookCalls(at site) Status {
	if inLefthook(at.p, at.name) {
		return Status{Live: true}
	}
	run := "errlog hook " + string(at.name) + " " + templates.LefthookArgs(at.name.template())
	mend := fmt.Sprintf("%s, or give its %s a command that runs: %s", at.name.mend(), at.name, run)
	return broken(mend, "lefthook does not run errlog for %s", at.name)
}

func lefthookSkips(ctx context.Context, at site) (problem, mend string) {
	if !canFindLefthook(at) {
		return "lefthook's hook cannot find lefthook, and then lets everything pass", "install lefthook, as with npm install"
	}
	hook := at.name.file()
	for _, scope := range []string{hook, hook + ".commands.errlog"} {
		if skip, file := lefthookSetting(at.p, scope+".skip"); mayHold(ctx, at.p, skip, true) {
			return fmt.Sprintf("skip under %s in %s keeps lefthook from running errlog now", scope, file), "move that skip to the other commands"
		}
		if only, file := lefthookSetting(at.p, scope+".only"); only.Exists() && !mayHold(ctx, at.p, only, false) {
			return fmt.Sprintf("only under %s in %s keeps lefthook from running errlog now", scope, file), "move that only to the other commands"
		}
	}
	// A hook's files come from a command, and lefthook runs nothing when that prints none.
	own, _ := lefthookSetting(at.p, hook+".commands.errlog.files")
	if files, file := lefthookSetting(at.p, hook+".files"); files.Str != "" && !own.Exists() {
		return fmt.Sprintf("files under %s in %s may keep lefthook from running errlog", hook, file), "move that files to the other commands"
	}
	if tags, file := lefthookSetting(at.p, hook+".exclude_tags"); tags.Get(`#(=="errlog")`).Exists() {
		return "exclude_tags in " + file + " names errlog", "take errlog out of that list"
	}
	return "", ""
}

// canFindLefthook is false only where none of the many ways that its hook tries can work.
func canFindLefthook(at site) bool {
	if os.Getenv("LEFTHOOK_BIN") != "" || isProgram("lefthook") || exists(at.p.Files.Path("node_modules/.bin/lefthook")) {
		return true
	}
	for line := range strings.Lines(string(at.file.data)) {
		program, tried := strings.CutSuffix(strings.TrimSpace(line), " -h >/dev/null 2>&1")
		if tried && isProgram(strings.Trim(strings.TrimPrefix(program, "elif "), `"`)) {
			return true
		}
	}
	manifests := []string{"go.mod", "Gemfile", "Package.swift", "Mintfile", "pyproject.toml", "mise.toml", ".mise.toml", "devbox.json", ".pnp.cjs"}
	return slices.ContainsFunc(manifests, func(name string) bool { return strings.Contains(readText(at.p, name), "lefthook") })
}

// lefthookSetting returns the value at a path, and the file that sets it. A personal file overrides the team's.
func lefthookSetting(p *project.Project, key string) (gjson.Result, string) {
	for _, file := range slices.Backward(allLefthookConfigs(p)) {
		if value := readConfig(p, file).Get(key); value.Exists() {
			return value, file
		}
	}
	return gjson.Result{}, ""
}

// mayHold reports whether one of the conditions of a skip or an only holds now.
// A condition that is a command is not run, since it came with the clone; it counts as ifUnknown.
func mayHold(ctx context.Context, p *project.Project, conditions gjson.Result, ifUnknown bool) bool {
	return slices.ContainsFunc(conditions.Array(), func(c gjson.Result) bool {
		switch {
		case c.Get("run").Exists():
			return ifUnknown
		case c.Get("ref").Exists():
			// In lefthook's patterns, * crosses slashes.
			unslashed := strings.NewReplacer("/", "\x00")
			matches, _ := doublestar.Match(unslashed.Replace(c.Get("ref").Str), unslashed.Replace(p.Git.OnBranch(ctx)))
			return matches
		case c.Str == "merge-commit":
			second, _ := p.Git.Resolve(ctx, "HEAD^2")
			return second != ""
		case c.Str != "":
			operation, _ := p.Git.Underway(ctx)
			return c.Str == operation
		}
		return c.Bool()
	})
}
