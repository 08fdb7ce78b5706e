package check

// This file turns what a user, a host or git says into a Range.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// ErrNoDefaultBranch is the error for a repository whose main branch cannot be told.
var ErrNoDefaultBranch = errors.New("cannot find the default branch")

// DefaultBranch finds the branch of this name, or else the usual one, on origin first.
func (repo Repo) DefaultBranch(ctx context.Context, name string) (git.Ref, error) {
	names := []string{"refs/remotes/origin/" + name, "refs/heads/" + name}
	if name == "" {
		names = []string{
			"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master",
		}
	}
	refs, err := repo.Refs(ctx, names...)
	if err != nil {
		return git.Ref{}, err
	}
	for _, name := range names {
		if i := slices.IndexFunc(refs, func(r git.Ref) bool { return r.Name == name }); i >= 0 {
			return refs[i], nil
		}
	}
	return git.Ref{}, ErrNoDefaultBranch
}

// commit resolves one end of a range.
func (repo Repo) commit(ctx context.Context, rev string) (string, error) {
	id, err := repo.CommitID(ctx, rev)
	if err == nil && id == "" {
		err = hint.Add(fmt.Errorf("%q is not a commit in this clone", rev), "check the name, and fetch it")
		if shallow, _ := repo.Line(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			err = hint.Add(err, "this clone is shallow, so "+deepenHint)
		}
	}
	return id, err
}

// Parse reads BASE..TIP, BASE...TIP, COMMIT^! for one commit, or TIP for all its history.
func (repo Repo) Parse(ctx context.Context, spec string) (Range, error) {
	base, tip, ranged := strings.Cut(strings.Replace(strings.TrimSpace(spec), "...", "..", 1), "..")
	if base == "" {
		return Range{}, hint.Add(fmt.Errorf("the range %q has no start: is a variable unset?", spec), "give BASE..TIP, or no range to have it found")
	}
	if ranged && git.IsZero(base) && len(base) >= 40 {
		return repo.Pushed(ctx, Push{After: cmp.Or(tip, "HEAD")})
	}
	if ranged {
		return repo.Between(ctx, base, cmp.Or(tip, "HEAD"))
	}
	rev, alone := strings.CutSuffix(base, "^!")
	id, err := repo.commit(ctx, rev)
	r := Range{Label: spec, Tips: []string{id}}
	if alone && err == nil {
		var parents string
		parents, err = repo.Line(ctx, "rev-parse", id+"^@")
		r.Not = strings.Fields(parents)
	}
	return r, err
}

// Between is the range base..tip.
func (repo Repo) Between(ctx context.Context, base, tip string) (Range, error) {
	from, err := repo.commit(ctx, base)
	if err != nil {
		return Range{}, err
	}
	to, err := repo.commit(ctx, tip)
	return Range{Label: short(base) + ".." + short(tip), Tips: []string{to}, Not: []string{from}, Base: from}, err
}

func short(rev string) string {
	if len(rev) >= 40 && strings.Trim(rev, "0123456789abcdef") == "" {
		return rev[:8]
	}
	return strings.TrimPrefix(strings.TrimPrefix(rev, "refs/heads/"), "refs/remotes/")
}

// Unmerged is what is not yet on the upstream branch, or else on the default one.
// On the default branch with no upstream, that is all of it.
func (repo Repo) Unmerged(ctx context.Context) (Range, error) {
	head, err := repo.CommitID(ctx, "HEAD")
	if err != nil || head == "" {
		return Range{Label: "HEAD"}, err
	}
	// Git fails if there is no upstream, or if it is gone.
	if upstream, err := repo.Line(ctx, "rev-parse", "--symbolic-full-name", "@{upstream}"); err == nil && upstream != "" {
		return repo.Between(ctx, upstream, "HEAD")
	}
	main, err := repo.DefaultBranch(ctx, "")
	if errors.Is(err, ErrNoDefaultBranch) || (err == nil && main.Name == "refs/heads/"+repo.OnBranch(ctx)) {
		return Range{Label: "HEAD", Tips: []string{head}}, nil
	} else if err != nil {
		return Range{}, err
	}
	return repo.Between(ctx, main.Name, "HEAD")
}

// Push is a push as a CI host reports it.
type Push struct {
	Before, After   string
	Branch, Default string // names, if known
}

// Pushed is the range of a push. Where Before is all zeros or has gone in a
// force push, it starts where the branch left the default one.
func (repo Repo) Pushed(ctx context.Context, p Push) (Range, error) {
	before := ""
	if !git.IsZero(p.Before) {
		var err error
		if before, err = repo.CommitID(ctx, p.Before); err != nil {
			return Range{}, err
		}
	}
	onDefault := p.Branch != "" && p.Branch == p.Default
	main, mainErr := repo.DefaultBranch(ctx, p.Default)
	switch {
	case before != "":
		r, err := repo.Between(ctx, before, p.After)
		if p.Branch != "" && !onDefault && mainErr == nil {
			r.Not = append(r.Not, main.ID) // what was merged in from there has been judged
		}
		return r, err
	case onDefault:
		// The default branch is at After already, so nothing bounds the range.
		id, err := repo.commit(ctx, p.After)
		return Range{Label: short(id), Tips: []string{id}}, err
	case mainErr != nil:
		return Range{}, hint.Add(fmt.Errorf("%w, where this range starts", mainErr), deepenHint)
	}
	return repo.Between(ctx, main.Name, p.After)
}
