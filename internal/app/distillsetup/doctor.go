package distillsetup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/app/setup"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/why"
)

func check(name string, state setup.State, detail, mend string) setup.Check {
	return setup.Check{Name: name, State: state, Detail: detail, Mend: mend}
}

// Doctor checks everything that distilling needs. It calls no model.
func Doctor(ctx context.Context, p *project.Project) []setup.Check {
	s, err := why.Look(ctx, p)
	if err != nil {
		return []setup.Check{setup.FromError("distilling", setup.Fail, err, "run errlog why repair")}
	}
	checks := []setup.Check{check("distilling", setup.OK, "on", "")}
	if !s.On {
		checks[0] = check("distilling", setup.Warn, "its hooks are off", "run errlog why on")
	}
	checks = append(append(checks, checkInstalled(ctx, p, s)...), checkSessions(s), checkPacks(s))
	for _, h := range s.Held {
		checks = append(checks, check("held for "+h.Branch, setup.Warn, text.Line(h.Reason), "run errlog why sync"))
	}
	if s.LastFailure != "" {
		checks = append(checks, check("last distill", setup.Warn, text.Line(s.LastFailure), "run errlog why sync"))
	}
	return checks
}

// checkInstalled covers what Init sets up.
func checkInstalled(ctx context.Context, p *project.Project, s why.Status) []setup.Check {
	model := check("back end", setup.OK, s.Backend.Recipient(), "")
	if err := s.Backend.Ready(); err != nil {
		model = setup.FromError("back end", setup.Fail, err, "")
	}
	agents := check("agent hooks", setup.Fail, "no agent calls errlog at the end of a turn", "run errlog why init")
	var live []string
	for _, h := range readable() {
		if h.Has(p.Root, hooks.TurnEnd) {
			live = append(live, h.Name)
			agents = check("agent hooks", setup.OK, strings.Join(live, " and "), "")
		}
	}
	push := hooks.Verify(ctx, p.Root, hooks.PrePush)
	push.Mend = strings.Replace(push.Mend, "errlog init", "errlog why init", 1)
	checks := []setup.Check{model, agents, setup.FromStatus("pre-push", push, setup.Fail, "live through "+push.Via)}
	for _, name := range []string{".claude/settings.local.json", ".claude/settings.json"} {
		if settings, _ := p.Files.ReadText(name, config.MaxSize); strings.Contains(settings, "grepathy") && strings.Contains(settings, "hook stop") {
			checks = append(checks, check("grepathy", setup.Warn, name+" still runs grepathy, which would distill each session too", "run grepathy's own uninstall"))
		}
	}
	if s.SelfOnly {
		if tracked, _ := p.Git.InIndex(ctx, whypack.Dir); tracked {
			checks = append(checks, check("self-only", setup.Warn, "git tracks packs here, so a commit -a would share what is added to them",
				"read git diff "+whypack.Dir+" before you commit"))
		}
	} else if ignored, _ := p.Git.Ignores(ctx, whypack.PathFor(s.Branch)); ignored {
		checks = append(checks, check("sharing", setup.Warn, "git ignores "+whypack.Dir+", so no pack is committed",
			"take it out of what git ignores, or run errlog why init --self-only"))
	}
	return checks
}

func checkSessions(s why.Status) setup.Check {
	detail := fmt.Sprintf("%d found, %d pending", len(s.Sessions), len(s.In(why.Pending)))
	switch {
	case len(s.In(why.Damaged)) > 0:
		return check("sessions", setup.Fail, "the record of what was distilled is damaged", "run errlog why repair")
	case len(s.In(why.Pending)) > 0:
		return check("sessions", setup.Warn, detail, "run errlog why sync")
	}
	return check("sessions", setup.OK, detail, "")
}

func checkPacks(s why.Status) setup.Check {
	switch i := slices.IndexFunc(s.Packs, func(p why.Pack) bool { return p.Uncommitted }); {
	case s.SelfOnly:
		return check("packs", setup.OK, "self-only, so none is committed", "")
	case i >= 0 && s.Packs[i].Path == whypack.PathFor(s.Branch):
		return check("packs", setup.Warn, s.Packs[i].Path+" is not committed", "run errlog why sync")
	case i >= 0:
		return check("packs", setup.Warn, s.Packs[i].Path+" is not committed", "run errlog why sync on its branch, or commit it yourself")
	case s.Unpushed > 0:
		return check("packs", setup.Warn, text.Count(s.Unpushed, "commit is", "commits are")+" not pushed", "read them, then run git push")
	}
	return check("packs", setup.OK, "nothing to commit or push", "")
}
