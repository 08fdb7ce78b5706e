package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
)

// fixes is an index of fixes, and why it may lack some.
type fixes struct {
	*fixindex.Index
	missing string
}

// fixesFor brings the index up to a change's parents, or to the tips of its range.
func (s *session) fixesFor(ctx context.Context, policy *gate.Policy, src source) (x *fixes, err error) {
	key := fmt.Sprint(policy.Log.File, policy.Log.Rules, policy.Log.Notes, policy.Gate.Docs)
	x = s.indexes[key]
	isNew := x == nil
	if isNew {
		x = &fixes{Index: fixindex.Open(s.repo.Repo, s.objects, s.repo.CommonDir, policy)}
		x.Progress, x.Depth, s.indexes[key] = s.repo.Progress, s.depth, x
	}
	switch {
	case src.head == nil && !isNew:
	case src.head == nil:
		err = x.Extend(ctx, s.tips...)
	case slices.Equal(src.parents, []string{src.head.ID}):
		err = x.ExtendTo(ctx, src.head)
	default:
		err = x.Extend(ctx, src.parents...)
	}
	if err == nil {
		err = x.Include(ctx, src.known.Log)
	}
	switch {
	case src.head != nil && errors.Is(err, fixindex.ErrUnfetched):
		x.missing = fixindex.ErrUnfetched.Error() // being offline must not stop all work; a range does fail
	case err != nil:
		return nil, fmt.Errorf("reading the fixes in history: %w", err)
	case len(x.Shallow) > 0:
		x.missing = "this clone is shallow"
	case x.MissesMoves():
		x.missing = "with no cache in .git/errlog, fixes were not followed into other files"
	// Where they only draw warnings, saying so once is enough.
	case (x.PutOff > 0 && policy.Gate.History == "warn") || (x.Unread() > 0 && x.Depth == fixindex.Logged && policy.Gate.History == "block"):
		x.missing = fmt.Sprintf("%d past fixes wait for errlog init to read them", x.Unread())
	}
	return x, nil
}
