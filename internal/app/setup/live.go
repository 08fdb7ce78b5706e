package setup

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// GateStatus says whether a commit made here, now, would meet a gate that can refuse it.
func GateStatus(ctx context.Context, p *project.Project) hooks.Status {
	s, _ := gateTrial(ctx, p)
	return s
}

// gateTrial is GateStatus, with what it takes to try a live gate.
func gateTrial(ctx context.Context, p *project.Project) (hooks.Status, hooks.Trial) {
	var s hooks.Status
	var verifying sync.WaitGroup
	verifying.Go(func() { s = hooks.Verify(ctx, p.Root, hooks.CommitMsg) })
	// The hook takes the settings as they are staged; only private ones come from disk.
	source, err := p.Git.Run(ctx, "cat-file", "blob", ":"+gate.SettingsFile)
	verifying.Wait()
	if !s.Live {
		return s, hooks.Trial{}
	}
	if err != nil {
		source, _ = p.Files.Read(gate.SettingsFile, config.MaxSize)
	}
	settings, err := project.ParseConfig(source)
	if err != nil {
		source, settings = nil, project.DefaultConfig() // doctor has a line of its own for that
	}
	trial := hooks.Trial{Settings: source, Log: settings.Log.File, Code: codeFile(ctx, p, settings)}
	switch {
	case trial.Code == "":
		s = hooks.Status{
			Problem: "gate.docs in " + gate.SettingsFile + " covers every file, so no commit is refused",
			Mend:    "leave your code out of that list, and commit the change",
		}
	case source == nil && err == nil && !hasLog(ctx, p):
		s = hooks.Status{Problem: "this checkout has no log, so no commit is refused", Mend: "run errlog init"}
	}
	return s, trial
}

// codeFile returns a file that the settings count as code, or "" if they exempt all the code that there is.
func codeFile(ctx context.Context, p *project.Project, settings project.Config) string {
	usual := project.DefaultConfig()
	usual.Log = settings.Log
	files := []string{"probe.c"}
	if !slices.Equal(settings.Gate.Docs, usual.Gate.Docs) {
		listed, _ := p.Git.Run(ctx, "ls-files", "-z")
		if tracked := git.Fields(listed); slices.ContainsFunc(tracked, usual.Policy().IsCode) {
			files = tracked
		}
	}
	if i := slices.IndexFunc(files, settings.Policy().IsCode); i >= 0 {
		return files[i]
	}
	return ""
}

func hasLog(ctx context.Context, p *project.Project) bool {
	return slices.ContainsFunc([]string{p.Config.Log.File, p.Config.Log.Dir()}, func(name string) bool {
		if _, err := os.Lstat(p.Files.Path(name)); err == nil {
			return true
		}
		tracked, _ := p.Git.InIndex(ctx, name)
		return tracked
	})
}
