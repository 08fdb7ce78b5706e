package hooks

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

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
func (in *Installer) addHusky(ctx context.Context, name Name) (bool, error) {
	dir, _ := huskyDir(in.p, in.dirs)
	if dir == "" {
		return false, nil
	}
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
		return true, err
	}
	step, err := in.files.File(in.p.Files, file)
	if err == nil && !in.isShared(ctx, file) && !readHook(in.p.Files.Path(file)).runs {
		step.Mode = runnable
	}
	return true, err
}

func (in *Installer) removeHusky(ctx context.Context, name Name) error {
	dir, _ := huskyDir(in.p, in.dirs)
	if dir == "" {
		return nil
	}
	return in.Strip(ctx, dir+"/"+name.file(), func(old string) (string, error) {
		rest, err := name.fence().Remove(old)
		if rest == shebang && rest != old {
			rest = ""
		}
		return rest, err
	})
}

func huskyCalls(at site) Status {
	dir, _ := huskyDir(at.p, at.dirs)
	switch script := dir + "/" + at.name.file(); {
	case !at.name.calledIn(readText(at.p, script)):
		return broken(at.name.mend(), "%s does not run errlog", script)
	case !at.file.exists:
		return broken("run npx husky (or npm install) in this work tree", "husky's %s is missing", Shown(at.p.Root, at.file.path))
	}
	return Status{Live: true}
}

// huskySkips reads the start-up file in which people turn husky off for a whole machine.
func huskySkips(context.Context, site) (problem, mend string) {
	home, _ := os.UserHomeDir()
	startup := readHook(filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "husky", "init.sh"))
	for line := range strings.Lines(string(startup.data)) {
		if strings.HasPrefix(strings.TrimPrefix(line, "export "), "HUSKY=0") {
			return startup.path + " sets HUSKY=0, so husky skips errlog", "delete that line"
		}
	}
	return "", ""
}
