// Package distillsetup turns distilling on in a clone, checks on it, and takes it out again.
package distillsetup

import (
	"context"
	"errors"
	"slices"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/app/setup"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/why"
	"github.com/errlog-dev/errlog/internal/why/backend"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/distill"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

const pointer = "## Decisions\n\n" +
	"The reasons behind this code are in `" + whypack.Dir + "/`, one file a branch.\n\n" +
	"- Run `errlog why context PATH` before you change code that you do not know.\n" +
	"- `Status: agent-initiated` marks a choice that no person asked for.\n" +
	"- errlog makes the `docs(why):` commits. Do not amend your own work into them.\n"

// Options are the choices of Init.
type Options struct {
	Backend  backend.Backend
	Agents   []string // beside those that the project shows signs of
	SelfOnly bool
}

// Report is what Init did, and what the user has agreed to.
type Report struct {
	Recipient  string         `json:"recipient"`
	SelfOnly   bool           `json:"self_only"`
	Commits    bool           `json:"commits"`               // whether any hook commits the packs
	Background bool           `json:"commits_in_background"` // whether that of a session's end does too
	Changes    []hooks.Change `json:"changes"`
	Notes      []string       `json:"notes"`
	// Earlier lists the sessions from before the user's consent, which no hook sends.
	Earlier []why.Session `json:"earlier"`
}

// Init records the user's consent and installs the hooks. It sends nothing.
func Init(ctx context.Context, p *project.Project, o Options) (*Report, error) {
	state, err := clonestate.Open(p)
	if err != nil {
		return nil, err
	}
	settings, err := clonestate.LoadSettings(p.Files)
	if err != nil {
		return nil, err
	}
	if _, err := distill.NewFilter(settings.Redaction); err != nil {
		return nil, clonestate.SettingsError("", err)
	}
	before, noConsent := state.Consent()
	consent, err := before.Choose(settings, o.Backend)
	if err != nil {
		return nil, err
	}
	in, err := hooks.NewInstaller(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	in.SelfOnly = in.SelfOnly || o.SelfOnly || consent.SelfOnly
	consent.SelfOnly, consent.Off = in.SelfOnly, false

	agents := append(slices.Clone(o.Agents), consent.Backend.Kind)
	if noConsent != nil {
		earlier, err := why.SetAside(ctx, p, state)
		if err != nil {
			return nil, err
		}
		for _, source := range earlier {
			agents = append(agents, source.Agent)
		}
	}
	if err := install(ctx, p, in, agents); err != nil {
		return nil, err
	}
	changes, err := in.Apply(ctx)
	if err != nil {
		return nil, err
	}
	if err := state.SetConsent(consent); err != nil {
		return nil, err
	}
	status, err := why.Look(ctx, p)
	r := &Report{
		Recipient: status.Backend.Recipient(), SelfOnly: status.SelfOnly, Commits: !status.SelfOnly && settings.Sync != "manual",
		Background: !status.SelfOnly && settings.Sync == "auto",
		Changes:    changes, Notes: in.Notes, Earlier: status.In(why.Earlier),
	}
	for _, c := range checkInstalled(ctx, p, status) {
		if c.State != setup.OK {
			r.Notes = append(r.Notes, c.Name+": "+c.Detail+"; "+c.Mend)
		}
	}
	return r, err
}

// readable returns the hosts whose transcripts errlog can read.
func readable() []hooks.Host {
	return slices.DeleteFunc(hooks.Hosts(), func(h hooks.Host) bool { return h.Name != transcript.Claude && h.Name != transcript.Codex })
}

func install(ctx context.Context, p *project.Project, in *hooks.Installer, agents []string) error {
	hosts := slices.DeleteFunc(readable(), func(h hooks.Host) bool { return !slices.Contains(agents, h.Name) && !h.IsUsed(p.Root) })
	if len(hosts) == 0 {
		hosts = readable()[:1]
	}
	in.Exclude(whypack.Dir)
	errs := []error{in.AddGitHook(ctx, hooks.PrePush), in.AddMergeDriver(ctx, p.Config.Log.File, p.Config.Log.Dir())}
	for _, h := range hosts {
		errs = append(errs, in.AddAgent(ctx, h, hooks.Memory|hooks.TurnEnd))
	}
	return errors.Join(append(errs, setup.Instruct(ctx, in, hosts, setup.DecisionsFence(), pointer))...)
}

// Uninstall withdraws the user's consent and removes what only distilling
// needs. The packs, the team's settings and the commit gate stay.
func Uninstall(ctx context.Context, p *project.Project) ([]hooks.Change, error) {
	state, err := clonestate.Open(p)
	if err != nil {
		return nil, err
	}
	if err := state.Remove(); err != nil {
		return nil, err
	}
	in, err := hooks.NewInstaller(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	events, errs := hooks.TurnEnd, []error{setup.Uninstruct(ctx, in, setup.DecisionsFence())}
	if !in.Exists(p.Config.Log.File) && !hooks.Verify(ctx, p.Root, hooks.CommitMsg).Live {
		// With no error log, nothing else uses these.
		events |= hooks.Memory
		errs = append(errs, in.RemoveGitHook(ctx, hooks.PrePush), in.RemoveMergeDriver(ctx), setup.Uninstruct(ctx, in, setup.ErrorsFence()))
	}
	for _, h := range readable() {
		errs = append(errs, in.RemoveAgent(ctx, h, events))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return in.Apply(ctx)
}
