// Package setup holds the use cases that adopt errlog in a project, check on
// it, and take it out again.
package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/importer"
	"github.com/errlog-dev/errlog/internal/app/safeguard"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/templates"
)

// Options are the choices of init.
type Options struct {
	Hosts    []hooks.Host // beside those whose folder the project has
	MCP      bool
	Split    bool
	CI       CI
	SelfOnly bool
	DryRun   bool
	NoProof  bool
	// Progress is told how far the reading of past fixes has got. It may be nil.
	Progress func(done, total int)
}

// Report is what a command did, or would do.
type Report struct {
	Root    string         `json:"root"`
	DryRun  bool           `json:"dry_run"`
	Changes []hooks.Change `json:"changes"`
	Checks  []Check        `json:"checks"`
	Notes   []string       `json:"notes"`
	// Commit lists the changed files that belong in a commit.
	Commit []string `json:"commit"`
	// History is set by the first init in a repository that has commits.
	History *History `json:"history,omitempty"`
	// PastFixes counts the fixes in history that have no entry, and that errlog now knows.
	PastFixes int `json:"past_fixes"`
}

// Open returns the project that init sets up from dir: the work tree around it,
// or outside git the folder itself, even where one above it has a log.
func Open(ctx context.Context, dir, log string) (*project.Project, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	if (git.Repo{Dir: dir}).IsBare(ctx) {
		return nil, hint.New("this is a bare repository, which has no place for the log",
			"run errlog init in a clone; to check pushes here, have hooks/pre-receive run errlog hook pre-receive")
	}
	p, err := project.Open(dir, log)
	if err != nil || p.InGit || log != "" {
		return p, err
	}
	if rel, err := p.Rel(filepath.Join(dir, gate.SettingsFile)); err == nil && rel != gate.SettingsFile {
		p.Root = filepath.Dir(p.Files.Path(rel))
		p.Files, p.Config = safefile.Dir(p.Root), project.DefaultConfig()
	}
	return p, nil
}

// Init sets a project up. Run again, it restores what is missing and changes nothing else.
func Init(ctx context.Context, p *project.Project, o Options) (*Report, error) {
	var rescued []string
	if !o.DryRun {
		rescued = safeguard.Run(ctx, p)
	}
	in, err := hooks.NewInstaller(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	in.Notes = rescued
	if err := chooseSharing(p, in, o); err != nil {
		return nil, err
	}
	split := o.Split || p.Config.Log.Split
	if err := errors.Join(addRecords(ctx, p, in, o.Split), addAgents(ctx, p, in, o), addCI(ctx, p.Files, in, o.CI, split)); err != nil {
		return nil, err
	}
	history, err := fitHistory(ctx, p, in, split || o.CI.System != "")
	if err != nil {
		return nil, err
	}
	if split && p.InGit && !in.SelfOnly && errorlog.FolderIgnored(ctx, p) {
		unignore := func(old string) (string, error) { return errorlog.Unignore(old, p.Config.Log.Dir()), nil }
		if err := in.Edit(ctx, ".gitignore", unignore); err != nil {
			return nil, err
		}
	}
	if others := importer.Usual(p); len(others) > 0 {
		in.Note("this project keeps errors elsewhere too; to bring them in, run errlog import " + Arguments(others...))
	}
	if p.InGit {
		log := p.Config.Log
		if err := errors.Join(in.AddGitHook(ctx, hooks.CommitMsg), in.AddGitHook(ctx, hooks.PrePush), in.AddMergeDriver(ctx, log.File, log.Dir())); err != nil {
			return nil, err
		}
	}
	r, err := finish(ctx, p, in, o.DryRun)
	if err != nil {
		return nil, err
	}
	r.History = history
	if p.Config.Gate.Scope != "all-code" && (in.Exists("check_errors.py") || in.Replaced("agent-error-log")) {
		r.Notes = append(r.Notes, `errlog lets feat:, chore: and the like pass with no marker; to keep agent-error-log's scope, `+
			`commit these changes first, then set scope = "all-code" under [gate] in `+gate.SettingsFile)
	}
	if in.Replaced("grepathy") {
		r.Notes = append(r.Notes, "to go on recording decisions, run errlog why init")
	}
	if o.DryRun {
		return r, nil
	}
	if installed, err := project.Open(p.Root, p.Files.Path(p.Config.Log.File)); err == nil {
		r.Notes = append(r.Notes, safeguard.Run(ctx, installed)...)
		r.indexFixes(ctx, installed, o.Progress)
	}
	r.Checks = checkInit(ctx, p, !o.NoProof)
	if p.InGit && !in.SelfOnly {
		err = r.planCommit(ctx, p)
	}
	return r, err
}

// fitHistory writes the settings that fit the recent commits, unless the project has a log or settings already.
func fitHistory(ctx context.Context, p *project.Project, in *hooks.Installer, splitKnown bool) (*History, error) {
	if !p.InGit || in.Exists(p.Config.Log.File) || in.Exists(p.Config.Log.Dir()) {
		return nil, nil
	}
	h, err := readHistory(ctx, p, !in.Exists(gate.SettingsFile))
	if err != nil {
		in.Note("the settings are not fitted to the history, which could not be read: " + err.Error())
	}
	if h == nil {
		return nil, nil
	}
	if h.Parallel && !splitKnown && !in.SelfOnly {
		in.Note("pull requests are often open side by side here, and two that each add an entry conflict on GitHub and GitLab; " +
			"errlog init --split gives each entry a file of its own")
	}
	return h, in.Edit(ctx, gate.SettingsFile, func(old string) (string, error) { return withHistory(old, h) })
}

// planCommit lists what there is to commit, and warns if that commit would lack the log or be refused.
func (r *Report) planCommit(ctx context.Context, p *project.Project) error {
	log := p.Config.Log.File
	changed := workTreeFiles(r.Changes)
	seen, err := p.Git.Unignored(ctx, append(changed, log))
	if err != nil {
		return err
	}
	if !slices.Contains(seen, log) {
		r.Notes = append(r.Notes, "git ignores "+log+", so teammates and CI will not see it; to share it, run git add -f "+Arguments(log))
	}
	r.Commit = append(r.Commit, slices.DeleteFunc(seen, func(name string) bool { return !slices.Contains(changed, name) })...)
	if p.Config.Gate.Scope == "all-code" && slices.ContainsFunc(r.Commit, p.Config.Policy().IsCode) {
		r.Notes = append(r.Notes, `gate.scope is "all-code" and these files count as code, so their commit must name an entry too`)
	}
	return nil
}

func chooseSharing(p *project.Project, in *hooks.Installer, o Options) error {
	switch {
	case o.SelfOnly && !p.InGit:
		return project.ErrNoGit
	case (in.SelfOnly || o.SelfOnly) && o.CI.System != "":
		return hint.New("a CI job has to be committed, which --self-only rules out",
			"leave one of them out; errlog uninstall ends an earlier --self-only")
	case in.SelfOnly && !o.SelfOnly:
		in.Note("this clone stays set up with --self-only; to share errlog's files, run errlog uninstall, then errlog init")
	case o.SelfOnly:
		in.SelfOnly = true
	case p.InGit:
		return in.Share()
	}
	return nil
}

func addRecords(ctx context.Context, p *project.Project, in *hooks.Installer, split bool) error {
	log := p.Config.Log
	if !in.Exists(log.File) {
		in.Exclude(log.Dir())
		for _, name := range []string{ailog.File, whypack.Dir} {
			if !in.Exists(name) {
				in.Exclude(name)
			}
		}
	}
	return errors.Join(
		in.Create(ctx, log.File, templates.Errors()),
		in.Create(ctx, log.Rules, templates.Rules()),
		in.Create(ctx, log.Notes, templates.Notes()),
		in.Create(ctx, gate.SettingsFile, templates.Settings()),
		in.Edit(ctx, gate.SettingsFile, func(old string) (string, error) { return withLog(old, log.File, split) }),
	)
}

// finish makes the changes, or only lists them.
func finish(ctx context.Context, p *project.Project, in *hooks.Installer, dryRun bool) (*Report, error) {
	run := in.Apply
	if dryRun {
		run = func(context.Context) ([]hooks.Change, error) { return in.Plan() }
	}
	changes, err := run(ctx)
	return &Report{
		Root: p.Root, DryRun: dryRun, Checks: []Check{}, Commit: []string{},
		Changes: changes, Notes: in.Notes,
	}, err
}

func workTreeFiles(changes []hooks.Change) []string {
	var names []string
	for _, c := range changes {
		switch c.Action {
		case hooks.Move:
			names = append(names, c.To)
		case hooks.Create, hooks.Update, hooks.Remove:
			names = append(names, c.Path)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !safefile.Inside(filepath.FromSlash(name)) })
}

// Arguments spells files for a command that the user is to type.
func Arguments(names ...string) string {
	words := slices.Clone(names)
	for i, name := range names {
		if strings.HasPrefix(name, "-") {
			words[i] = "./" + name
		}
	}
	return text.ShellJoin(words)
}
