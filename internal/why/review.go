package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/secret"
	"github.com/errlog-dev/errlog/internal/why/packstore"
)

// Item is a decision under review, with its text as the reviewer saw it.
type Item struct {
	whypack.Decision
	Source string `json:"-"`
}

func unreviewed(pack *whypack.Pack) (items []Item) {
	for _, d := range pack.Decisions {
		if d.Unreviewed() {
			items = append(items, Item{d, pack.Source(d)})
		}
	}
	return items
}

// Unreviewed lists the agent-initiated decisions that nobody has approved.
func Unreviewed(p *project.Project) (items []Item, err error) {
	packs, err := whypack.Load(p.Files)
	for _, pack := range packs {
		items = append(items, unreviewed(pack)...)
	}
	return items, err
}

// Named returns the decision with an id or a title.
func Named(p *project.Project, name string) (Item, error) {
	packs, err := whypack.Load(p.Files)
	if err != nil {
		return Item{}, err
	}
	id := name
	if d := packedit.Standing(packs, name); d != nil {
		id = d.ID
	}
	for _, pack := range packs {
		if i := slices.IndexFunc(pack.Decisions, func(d whypack.Decision) bool { return d.ID == id }); i >= 0 {
			return Item{pack.Decisions[i], pack.Source(pack.Decisions[i])}, nil
		}
	}
	return Item{}, hint.Add(fmt.Errorf("no decision has the id or title %q", name), "find it with errlog search --kind decision")
}

// Approve notes under a decision who reviewed it, and when.
func Approve(ctx context.Context, p *project.Project, item Item) error {
	return review(ctx, p, item, func(pack *whypack.Pack, d whypack.Decision) (*whypack.Pack, error) {
		return packedit.Approve(pack, d, reviewer(ctx, p)), nil
	})
}

// Rewrite replaces a decision with the reviewer's text, and approves that.
func Rewrite(ctx context.Context, p *project.Project, item Item, source string) error {
	return review(ctx, p, item, func(pack *whypack.Pack, d whypack.Decision) (*whypack.Pack, error) {
		source, err := CheckRewrite(source)
		if err != nil {
			return nil, err
		}
		return packedit.Rewrite(pack, d, source, reviewer(ctx, p)), nil
	})
}

// CheckRewrite tidies a reviewer's text, or says why it cannot stand in a pack.
func CheckRewrite(source string) (string, error) {
	source, err := packedit.OneDecision(source)
	return source, cmp.Or(err, secret.Check("the decision", source))
}

// Drop deletes a decision, so that the distiller never writes it again.
func Drop(ctx context.Context, p *project.Project, item Item) error {
	return review(ctx, p, item, func(pack *whypack.Pack, d whypack.Decision) (*whypack.Pack, error) {
		return packedit.Drop(pack, d), nil
	})
}

// review finds the decision again under the lock: a distill may have run while the form was open.
func review(ctx context.Context, p *project.Project, item Item, edit func(*whypack.Pack, whypack.Decision) (*whypack.Pack, error)) error {
	return packstore.Edit(ctx, p.Git, item.Path, func(pack *whypack.Pack) (*whypack.Pack, error) {
		for _, d := range pack.Decisions {
			if strings.TrimSpace(pack.Source(d)) == strings.TrimSpace(item.Source) {
				return edit(pack, d)
			}
		}
		return nil, hint.Add(fmt.Errorf("%q changed in %s while you were reading it", item.Title, item.Path), "run errlog why review again")
	})
}

func reviewer(ctx context.Context, p *project.Project) string {
	note := time.Now().Format(time.DateOnly)
	if name, _ := p.Git.Line(ctx, "config", "user.name"); name != "" {
		note += " by " + name
	}
	return note
}
