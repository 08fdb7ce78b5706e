package hooks

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/edit/jsonc"
	"github.com/errlog-dev/errlog/internal/edit/yamledit"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/changeset"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/templates"
)

const preCommitConfig = ".pre-commit-config.yaml"

// fence marks one hook's lines in a manager's configuration.
func (n Name) fence() block.Fence { return block.Hash("errlog " + string(n)) }

// readText returns a file of the work tree, or nothing if it cannot be read.
func readText(p *project.Project, name string) string {
	src, _ := p.Files.ReadText(name, changeset.MaxSize)
	return src
}

func mentionsErrlog(p *project.Project, name string) bool {
	return strings.Contains(readText(p, name), "errlog")
}

// huskyDir returns the folder of husky's tracked scripts, if the project has
// one, and whether git is set to run them.
func huskyDir(p *project.Project, dirs git.Dirs) (dir string, active bool) {
	switch rel, inside := within(p.Root, dirs.Hooks); {
	case inside && path.Base(rel) == "_":
		return path.Dir(rel), true
	case inside && path.Base(rel) == ".husky": // before version 9
		return rel, true
	case exists(p.Files.Path(".husky")):
		return ".husky", false
	}
	return "", false
}

const shebang = "#!/bin/sh\n"

// addHusky puts errlog first in the script, whose own lines may exit.
func (in *Installer) addHusky(ctx context.Context, dir string, name Name) error {
	file := dir + "/" + name.file()
	gitRunsIt := in.p.Files.Path(dir) == in.dirs.Hooks
	err := in.Edit(ctx, file, func(old string) (string, error) {
		if _, ours := name.fence().Get(old); !ours && name.calledIn(old) {
			return old, nil
		}
		if old == "" && gitRunsIt {
			old = shebang
		}
		at := 0
		for line := range strings.Lines(old) {
			if !strings.HasPrefix(line, "#!") && !strings.Contains(line, "_/husky.sh") {
				break
			}
			at += len(line)
		}
		return name.fence().SetAt(old, name.template().Inline(), at)
	})
	if err != nil || !gitRunsIt {
		return err
	}
	step, err := in.files.File(in.p.Files, file)
	if err == nil && !in.isShared(ctx, file) && !readHook(in.p.Files.Path(file)).runs {
		step.Mode = runnable
	}
	return err
}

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
func (in *Installer) addLefthook(ctx context.Context, name Name, slot hookFile) (bool, error) {
	files := lefthookConfigs(in.p, "")
	if len(files) == 0 || inLefthook(in.p, name) {
		return len(files) > 0, nil
	}
	// lefthook would disable the user's own hook as soon as it had this one to install.
	foreign := slot.exists && !slot.isLefthook() && !slot.isShim() && slot.replacedTool() == ""
	if foreign || !slot.isLefthook() && in.hook(name, templates.EarlierSuffix).exists {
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

// inPreCommit reports whether pre-commit's configuration has the commit gate,
// as init writes it or from errlog's own repository.
func inPreCommit(p *project.Project) bool {
	for line := range strings.Lines(readText(p, preCommitConfig)) {
		if strings.Join(strings.Fields(strings.TrimLeft(line, " -")), "") == "id:errlog" {
			return true
		}
	}
	return false
}

// addPreCommit reports whether pre-commit's configuration will have the hook.
// Only commit-msg goes there: pre-commit shows a push's hooks just one of its
// refs, whereas it runs a shim with all of them.
func (in *Installer) addPreCommit(ctx context.Context, name Name) (bool, error) {
	switch {
	case name != CommitMsg || !in.Exists(preCommitConfig):
		return false, nil
	case inPreCommit(in.p):
		return true, nil
	case in.SelfOnly:
		return false, nil
	}
	return in.editManager(ctx, preCommitConfig, func(old string) (string, error) {
		return yamledit.Insert(old, name.fence(), templates.PreCommit(name.template()), "repos")
	})
}

// editManager is Edit, but only makes a note of a layout that it cannot add to.
func (in *Installer) editManager(ctx context.Context, file string, edit func(string) (string, error)) (done bool, err error) {
	if err = in.Edit(ctx, file, edit); errors.Is(err, yamledit.ErrLayout) {
		in.Note("did not edit " + err.Error())
		return false, nil
	}
	return err == nil, err
}

func (in *Installer) removeFromManagers(ctx context.Context, name Name) error {
	var errs []error
	if dir, _ := huskyDir(in.p, in.dirs); dir != "" {
		errs = append(errs, in.Strip(ctx, dir+"/"+name.file(), func(old string) (string, error) {
			rest, err := name.fence().Remove(old)
			if rest == shebang && rest != old {
				rest = ""
			}
			return rest, err
		}))
	}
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
	return errors.Join(append(errs, in.Strip(ctx, preCommitConfig, func(old string) (string, error) {
		return yamledit.Remove(old, name.fence(), "[]", "repos")
	}))...)
}

// editJSON edits a settings file. One that the edit empties becomes nothing.
func editJSON(old string, edit func(*jsonc.Doc) error) (string, error) {
	doc, err := jsonc.Parse(old)
	if err != nil {
		return "", err
	}
	before := doc.String()
	switch err := edit(doc); {
	case err != nil:
		return "", err
	case doc.String() == before:
		return old, nil
	case doc.Empty():
		return "", nil
	}
	return doc.String(), nil
}

// addTOML sets a marked block that holds a table, and checks that the file takes it.
func addTOML(old string, fence block.Fence, table string) (string, error) {
	edited, err := fence.Set(old, table)
	if err != nil {
		return "", err
	}
	return edited, toml.Unmarshal([]byte(edited), new(map[string]any))
}
