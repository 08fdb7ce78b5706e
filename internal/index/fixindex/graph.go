package fixindex

import (
	"context"
	"slices"

	"github.com/errlog-dev/errlog/internal/sys/git"
)

// graph is the ancestry of the wanted tips. It takes a walk of all history, so
// it is read only once a change is known to undo some commit.
type graph struct {
	position map[string]int // parents come before their children
	parents  [][]int
}

// Ancestors lists all the links that a commit reaches, oldest first.
func (x *Index) Ancestors(ctx context.Context, objects *git.Objects, of string) (_ []*Link, err error) {
	if x.everything == nil {
		if x.everything, err = x.read(ctx, objects, segment.all); err != nil {
			return nil, err
		}
	}
	return x.ancestors(ctx, of, x.everything)
}

// ancestors keeps the links that a commit reaches, oldest first.
func (x *Index) ancestors(ctx context.Context, of string, links []*Link) ([]*Link, error) {
	if x.graph == nil {
		commits, err := x.repo.Ancestry(ctx, x.wanted)
		if err != nil {
			return nil, err
		}
		g := &graph{make(map[string]int, len(commits)), make([][]int, len(commits))}
		for i, ids := range commits {
			g.position[ids[0]] = i
			for _, parent := range ids[1:] {
				g.parents[i] = append(g.parents[i], g.position[parent])
			}
		}
		x.graph = g
	}
	g := x.graph
	reached := make([]bool, len(g.parents))
	if start, ok := g.position[of]; ok {
		reached[start] = true
		for i := start; i >= 0; i-- {
			for _, parent := range g.parents[i] {
				reached[parent] = reached[parent] || reached[i]
			}
		}
	}
	links = slices.DeleteFunc(slices.Clone(links), func(l *Link) bool {
		i, ok := g.position[l.Commit]
		return !ok || !reached[i]
	})
	slices.SortFunc(links, func(a, b *Link) int { return g.position[a.Commit] - g.position[b.Commit] })
	return links, nil
}
