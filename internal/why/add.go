package why

import (
	"context"
	"errors"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/secret"
	"github.com/errlog-dev/errlog/internal/why/packstore"
)

// Add records a decision in a branch's pack, with no model and no need for
// consent. Touches are as the user gives them, from the working folder.
func Add(ctx context.Context, p *project.Project, branch string, d whypack.Decision) (whypack.Decision, error) {
	if text.Line(d.Title) == "" || text.Line(d.Body) == "" || len(d.Touches) == 0 {
		return d, errors.New("a decision needs a title, a body and a path that it touches")
	}
	if err := secret.Check("the decision", strings.Join(append([]string{d.Title, d.Note, d.Body, d.Considered, d.Risk, d.Attention}, d.Touches...), "\n")); err != nil {
		return d, err
	}
	for i, touch := range d.Touches {
		var err error
		if d.Touches[i], err = p.Rel(strings.TrimSpace(touch)); err != nil {
			return d, err
		}
		if d.Touches[i] == "." {
			d.Touches[i] = "**"
		}
	}
	if branch == "" && p.InGit {
		branch = p.Git.OnBranch(ctx)
	}
	if branch == "" {
		return d, hint.New("no branch is checked out", "name one with --branch")
	}
	err := packstore.Edit(ctx, p.Git, whypack.PathFor(branch), func(pack *whypack.Pack) (_ *whypack.Pack, err error) {
		if d.Supersedes != "" {
			old, err := Named(p, d.Supersedes)
			if err != nil {
				return nil, err
			}
			d.Supersedes = old.Title
		}
		pack, d, err = packedit.Add(pack, d)
		return pack, err
	})
	return d, err
}
