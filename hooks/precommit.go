package hooks

import (
	"context"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/yamledit"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/templates"
)

const (
	preCommitConfig = ".pre-commit-config.yaml"
	// prekConfig is read by prek in place of the other. errlog's hook then runs as NAME.legacy.
	prekConfig = "prek.toml"
)

// inPreCommit reports whether pre-commit's configuration has the commit gate,
// as init writes it or from errlog's own repository.
func inPreCommit(p *project.Project) bool {
	for line := range strings.Lines(readText(p, preCommitConfig)) {
		if strings.Join(strings.Fields(strings.TrimLeft(line, " -")), "") == "id:errlog" {
			return !exists(p.Files.Path(prekConfig))
		}
	}
	return false
}

// addPreCommit reports whether pre-commit's configuration will have the hook.
// Only commit-msg goes there: pre-commit shows a push's hooks just one of its
// refs, whereas it runs a shim with all of them.
func (in *Installer) addPreCommit(ctx context.Context, name Name) (bool, error) {
	switch {
	case name != CommitMsg || !in.Exists(preCommitConfig) || in.Exists(prekConfig):
		return false, nil
	case inPreCommit(in.p):
		return true, nil
	case in.SelfOnly:
		return false, nil
	}
	return in.editManager(ctx, preCommitConfig, func(old string) (string, error) {
		if _, added := name.fence().Get(old); added {
			return old, nil // for the other of the two managers
		}
		return yamledit.Insert(old, name.fence(), templates.PreCommit(name.template()), "repos")
	})
}

func (in *Installer) removePreCommit(ctx context.Context, name Name) error {
	return in.Strip(ctx, preCommitConfig, func(old string) (string, error) {
		return yamledit.Remove(old, name.fence(), "[]", "repos")
	})
}

func preCommitCalls(at site) Status {
	legacy := readHook(at.file.path + legacySuffix)
	if earlier := readHook(at.file.path + templates.EarlierSuffix); legacy.has(templates.EarlierSuffix) && earlier.writer().runsLegacy {
		return broken(at.name.mend(), "errlog's hook and %s's call each other", earlier.writer().name)
	}
	if at.name == CommitMsg && inPreCommit(at.p) || legacy.runs && at.name.calledIn(string(legacy.data)) {
		return Status{Live: true}
	}
	return broken(at.name.mend(), "%s does not run errlog", Shown(at.p.Root, at.file.path))
}

func preCommitSkips(_ context.Context, at site) (problem, mend string) {
	stages := readConfig(at.p, preCommitConfig).Get(`repos.#.hooks.#(id=="errlog").stages|0`)
	if at.name == CommitMsg && inPreCommit(at.p) && stages.Exists() && !stages.Get(`#(=="commit-msg")`).Exists() {
		return "the stages of errlog's hook in " + preCommitConfig + " lack commit-msg", "set stages: [commit-msg] there"
	}
	return "", ""
}
