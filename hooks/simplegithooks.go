package hooks

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/edit/jsonc"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/templates"
)

// simple-git-hooks writes each hook that its configuration has, and deletes every other, at each npm install.

const (
	simpleMark = "SKIP_SIMPLE_GIT_HOOKS"
	simpleKey  = "simple-git-hooks"
	npmFile    = "package.json"
)

// simpleConfig returns the file that simple-git-hooks reads, if any, and in JSON the path to a hook's command.
func simpleConfig(p *project.Project, name Name) (file string, keys []string) {
	for _, file := range []string{
		".simple-git-hooks.cjs", ".simple-git-hooks.js", ".simple-git-hooks.mjs",
		"simple-git-hooks.cjs", "simple-git-hooks.js", "simple-git-hooks.mjs",
		".simple-git-hooks.json", "simple-git-hooks.json",
	} {
		if exists(p.Files.Path(file)) {
			return file, []string{name.file()}
		}
	}
	if gjson.Get(readText(p, npmFile), simpleKey).IsObject() {
		return npmFile, []string{simpleKey, name.file()}
	}
	return "", nil
}

// simpleCommands returns errlog's command for a hook that has no other, and the text to go before another.
func simpleCommands(name Name) (alone, before string) {
	h := name.template()
	if h.Stdin {
		return h.OneLine(), h.Inline() // the other command needs the refs too
	}
	return h.OneLine(), h.OneLine() + "; "
}

func (in *Installer) addSimple(ctx context.Context, name Name) (bool, error) {
	file, keys := simpleConfig(in.p, name)
	if file == "" || name.calledIn(readText(in.p, file)) {
		return file != "", nil
	}
	alone, before := simpleCommands(name)
	return true, in.Edit(ctx, file, func(old string) (string, error) {
		if path.Ext(file) != ".json" {
			return in.addToScript(file, old, name), nil
		}
		if theirs := gjson.Get(old, strings.Join(keys, ".")); theirs.Type == gjson.String {
			return old[:theirs.Index+1] + unquoted(before) + old[theirs.Index+1:], nil
		}
		return editJSON(old, func(doc *jsonc.Doc) error { return doc.Add(templates.JSONString(alone), keys...) })
	})
}

// unquoted is a text as it stands within a JSON string.
func unquoted(s string) string {
	quoted := templates.JSONString(s)
	return quoted[1 : len(quoted)-1]
}

// scriptTexts returns what goes into a configuration in JavaScript: a whole member, or the start of a member's value.
func scriptTexts(name Name, eol string) (member, start string) {
	alone, before := simpleCommands(name)
	return fmt.Sprintf("%s  %q:%[1]s    %[3]s,", eol, name.file(), templates.JSONString(alone)), templates.JSONString(before) + " + "
}

// addToScript edits a configuration in JavaScript that exports an object as it stands.
func (in *Installer) addToScript(file, old string, name Name) string {
	member, start := scriptTexts(name, block.LineEnd(old))
	if at := regexp.MustCompile(`(?m)^[^/\n]*["']` + name.file() + `["']\s*:\s*`).FindStringIndex(old); at != nil {
		return old[:at[1]] + start + old[at[1]:]
	}
	if at := regexp.MustCompile(`(?m)^(module\.exports\s*=|export default)\s*\{`).FindStringIndex(old); at != nil {
		return old[:at[1]] + member + old[at[1]:]
	}
	in.Note(fmt.Sprintf(`did not edit %s; npm install will delete errlog's hook unless you start %s there with: errlog hook %s "$@" || exit`,
		file, name.file(), name))
	return old
}

func (in *Installer) removeSimple(ctx context.Context, name Name) error {
	alone, before := simpleCommands(name)
	// The hook file is a copy of the command, and would go on calling errlog until the next install.
	if hook := in.hook(name, ""); hook.has(simpleMark) {
		step := hook.step()
		step.New = []byte(strings.NewReplacer(before, "", alone, "").Replace(string(hook.data)))
		in.files.Add(step)
	}
	file, keys := simpleConfig(in.p, name)
	if file == "" {
		return nil
	}
	return in.Strip(ctx, file, func(old string) (string, error) {
		if path.Ext(file) != ".json" {
			member, start := scriptTexts(name, block.LineEnd(old))
			return strings.NewReplacer(member, "", start, "").Replace(old), nil
		}
		if gjson.Get(old, strings.Join(keys, ".")).Str != alone {
			return strings.Replace(old, unquoted(before), "", 1), nil
		}
		return editJSON(old, func(doc *jsonc.Doc) error {
			doc.Delete(keys...)
			return nil
		})
	})
}

func simpleCalls(at site) Status {
	if at.name.calledIn(string(at.file.data)) {
		return Status{Live: true}
	}
	return broken(at.name.mend(), "simple-git-hooks has written %s without errlog", Shown(at.p.Root, at.file.path))
}
