package report

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/journal"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// history is HEAD and its ancestors.
type history struct {
	commits []*git.Commit // children before their parents
	at      map[string]int
	parents [][]int
	// adopted is the commit that brought the log in, if there is one.
	adopted string
	remote  string
}

func readHistory(ctx context.Context, p *project.Project) (history, error) {
	var h history
	if !p.InGit {
		return h, nil
	}
	var err error
	if h.commits, err = p.Git.Commits(ctx, []string{"HEAD"}, "--topo-order", "--ignore-missing"); err != nil {
		return h, fmt.Errorf("reading the history: %w", err)
	}
	h.at, h.parents = make(map[string]int, len(h.commits)), make([][]int, len(h.commits))
	for i, c := range slices.Backward(h.commits) {
		h.at[c.ID] = i
		for _, id := range c.Parents {
			if parent, ok := h.at[id]; ok {
				h.parents[i] = append(h.parents[i], parent)
			}
		}
	}
	h.remote, _ = p.Git.Line(ctx, "config", "--get", "remote.origin.url") // without it the report only lacks its links
	h.adopted, err = h.adoption(ctx, p)
	return h, err
}

// adoption finds, by bisection, the commit on the main line that brought the log in.
func (h history) adoption(ctx context.Context, p *project.Project) (string, error) {
	if len(h.commits) == 0 {
		return "", nil
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return "", err
	}
	defer objects.Close()
	line := []int{0}
	for at := 0; len(h.parents[at]) > 0; at = h.parents[at][0] {
		line = append(line, h.parents[at][0])
	}
	having := sort.Search(len(line), func(i int) bool {
		found, err := objects.Read(0, h.commits[line[i]].ID+":"+p.Config.Log.File)
		return err != nil || found[0].ID == "" // a partial clone may be unable to say
	})
	if having == 0 {
		return "", nil
	}
	return h.commits[line[having-1]].ID, nil
}

// descendants marks a commit and all that build on it.
func (h history) descendants(of int) []bool {
	marked := make([]bool, len(h.commits))
	marked[of] = true
	for i := of - 1; i >= 0; i-- {
		marked[i] = slices.ContainsFunc(h.parents[i], func(parent int) bool { return marked[parent] })
	}
	return marked
}

// exemptions lists each use of a way past a rule since the log came in, and the commits among them that are reverts.
func (h history) exemptions(types []string) (used []exemption, reverts []*git.Commit) {
	first, ok := h.at[h.adopted]
	if !ok {
		return nil, nil
	}
	for i, after := range h.descendants(first) {
		if !after || i == first {
			continue
		}
		c := h.commits[i]
		m := gate.ParseMessage(c.Message)
		for _, trailer := range []string{"Not-A-Fix", "No-Test", "Removes-Entry", "Loosens-Gate"} {
			if m.Reason(trailer) != "" {
				used = append(used, exemption{c.Day(), trailer})
			}
		}
		kind := m.Type()
		switch {
		case m.IsRevert():
			used = append(used, exemption{c.Day(), "Revert"})
			reverts = append(reverts, c)
		case kind != "docs" && len(m.Markers) == 0 && slices.ContainsFunc(types, func(t string) bool { return strings.EqualFold(t, kind) }):
			used = append(used, exemption{c.Day(), "No fix, by its type"})
		}
	}
	return used, reverts
}

// madeOn gives when the latest commit on each parent was made.
func (h history) madeOn() map[string]time.Time {
	made := make(map[string]time.Time, len(h.commits))
	for _, c := range h.commits {
		parent := journal.Root
		if len(c.Parents) > 0 {
			parent = c.Parent()
		}
		if at := time.Unix(c.Time, 0); at.After(made[parent]) {
			made[parent] = at
		}
	}
	return made
}
