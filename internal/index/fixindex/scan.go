package fixindex

// This file walks the history, and picks the commits whose contents are worth reading.

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

const (
	// fewPast is the number of past fixes that a hook reads itself, in a few milliseconds.
	fewPast = 20
	// manyFixes is the number from which reading them all takes longer than finding those of a few files.
	manyFixes = 300
)

// ExtendTo is Extend for HEAD, which has been read already. The usual case, a
// commit on top of a scanned one, then needs no walk of the history and no process.
func (x *Index) ExtendTo(ctx context.Context, head *git.Commit) error {
	x.wanted = []string{head.ID}
	return x.mended(ctx, func() error {
		known := func(id string) bool { return slices.Contains(x.state.tips, id) }
		moved := x.state.head != head.ID
		x.state.head = head.ID
		switch {
		case known(head.ID) && moved:
			return x.take(ctx, nil, nil)
		// A message in another encoding is for git to convert.
		case known(head.ID), len(head.Parents) != 1, !known(head.Parent()), !utf8.ValidString(head.Message):
			return x.extend(ctx)
		}
		return x.take(ctx, []*link{newLink(head)}, func() (map[string]bool, error) { return x.logChangeOf(head) })
	})
}

// Extend brings in the ancestors of tips that have not been scanned.
func (x *Index) Extend(ctx context.Context, tips ...string) error {
	x.wanted = tips
	return x.mended(ctx, func() error { return x.extend(ctx) })
}

func (x *Index) extend(ctx context.Context) error {
	revs := slices.DeleteFunc(slices.Clone(x.wanted), func(id string) bool { return slices.Contains(x.state.tips, id) })
	if len(revs) == 0 {
		if x.catchesUp() {
			return x.take(ctx, nil, nil)
		}
		return nil
	}
	for _, id := range x.state.tips {
		revs = append(revs, "^"+id)
	}
	// Messages are read while git walks on. Asked for an order, it would print nothing until it had seen every commit.
	var links []*link
	each := func(c *git.Commit) { links = append(links, newLink(c)) }
	// A scanned tip may have been pruned.
	if err := x.repo.EachCommit(ctx, revs, each, "--ignore-missing"); err != nil {
		return err
	}
	links = parentsFirst(links)
	return x.take(ctx, links, func() (map[string]bool, error) { return x.logChanges(ctx, revs, commitsOf(links)) })
}

// parentsFirst puts commits that git has listed in the order of its --topo-order --reverse.
func parentsFirst(links []*link) []*link {
	at := make(map[uint64]int, len(links))
	for i, l := range links {
		at[number(l.Commit)] = i
	}
	parents, children := make([][]int, len(links)), make([]int, len(links))
	for i, l := range links {
		for _, id := range l.commit.Parents {
			if parent, listed := at[number(id)]; listed {
				parents[i] = append(parents[i], parent)
				children[parent]++
			}
		}
	}
	var ready []int // the commits whose children have all been placed
	for i := range slices.Backward(links) {
		if children[i] == 0 {
			ready = append(ready, i)
		}
	}
	sorted := make([]*link, len(links))
	for place := range slices.Backward(sorted) {
		i := ready[len(ready)-1]
		sorted[place], ready = links[i], ready[:len(ready)-1]
		for _, parent := range parents[i] {
			children[parent]--
			if children[parent] == 0 {
				ready = append(ready, parent)
			}
		}
	}
	return sorted
}

func commitsOf(links []*link) []*git.Commit {
	commits := make([]*git.Commit, len(links))
	for i, l := range links {
		commits[i] = l.commit
	}
	return commits
}

// catchesUp reports whether this run reads the past fixes that hooks left for later.
func (x *Index) catchesUp() bool { return x.state.unread > 0 && x.Depth != Logged && x.lazy == nil }

// take adds commits, parents first, to the graph. It reads as many of their fixes as Depth asks for.
func (x *Index) take(ctx context.Context, commits []*link, logChanges func() (map[string]bool, error)) error {
	if err := x.loadGraph(); err != nil {
		return err
	}
	// An error leaves the index as it was, so that a partial clone can go on with what it has.
	grown := &graph{x.graph.old, slices.Clone(x.graph.new)}
	// Git lists the commits that change the log while the graph grows.
	var links []*link
	var reading sync.WaitGroup
	reading.Go(func() { links = candidates(grown, commits) })
	var changesLog map[string]bool
	var err error
	if logChanges != nil {
		changesLog, err = logChanges()
	}
	reading.Wait()
	if err != nil {
		return x.unfetched(err)
	}
	links = slices.DeleteFunc(links, func(l *link) bool {
		if changesLog[l.Commit] {
			l.changesLog, l.unbound, l.complete = true, true, true
		}
		if l.complete || l.Past {
			return false
		}
		l.commit.Message = "" // most of a long history's memory
		return true
	})
	isPast := func(l *link) bool { return !l.complete }
	past := slices.DeleteFunc(slices.Clone(links), func(l *link) bool { return !isPast(l) })
	catchesUp := x.catchesUp()
	if x.Depth == Logged && len(past) > fewPast {
		links = slices.DeleteFunc(links, isPast)
	} else {
		past = nil
	}
	if catchesUp {
		earlier, err := x.linksAt(ctx, grown.unread())
		if err != nil {
			return err
		}
		links = append(earlier, links...)
	}
	lazily := x.lazy != nil || (x.Depth == ByFile && len(links) > manyFixes)
	links, err = x.read(ctx, links, lazily)
	if err != nil {
		return err
	}

	for _, l := range past {
		grown.markUnread(l.position)
	}
	x.graph, x.reachedFrom = grown, ""
	x.PutOff += len(past)
	x.state.unread += len(past)
	x.state.tips = x.nextTips(commits)
	if lazily {
		x.postpone(links)
		return nil
	}
	return x.save(links, catchesUp)
}

// nextTips puts the wanted tips first, and drops the old ones that are known to be their ancestors.
func (x *Index) nextTips(scanned []*link) []string {
	covered := map[string]bool{}
	for _, l := range scanned[max(0, len(scanned)-maxTips):] {
		covered[l.commit.Parent()] = true
	}
	tips := slices.Clone(x.wanted)
	for _, id := range x.state.tips {
		if !covered[id] && !slices.Contains(x.wanted, id) && len(tips) < maxTips {
			tips = append(tips, id)
		}
	}
	return tips
}

// candidates adds the commits that are new to a graph, and returns those that are no merges.
func candidates(g *graph, commits []*link) []*link {
	position := g.position
	var positions map[uint64]int
	if len(commits) > 1 {
		positions = make(map[uint64]int, g.len()+len(commits))
		for i := range g.len() {
			positions[g.number(i)] = i + 1
		}
		position = func(id string) int { return positions[number(id)] - 1 }
	}
	var links []*link
	for _, l := range commits {
		c := l.commit
		// A commit is listed again when the tip above it has been forgotten.
		if position(c.ID) >= 0 {
			continue
		}
		parents := make([]int, len(c.Parents))
		for n, id := range c.Parents {
			parents[n] = position(id)
		}
		at := g.add(number(c.ID), parents)
		if positions != nil {
			positions[number(c.ID)] = at + 1
		}
		if len(c.Parents) <= 1 {
			l.position = at
			links = append(links, l)
		}
	}
	return links
}

// newLink reads what a commit's message says.
func newLink(c *git.Commit) *link {
	l := &link{Link: *gate.LinkOf(c.ID, gate.ParseMessage(c.Message)), commit: c}
	l.unbound = len(l.Markers) > 0
	l.complete = l.unbound || l.Revert
	return l
}

// linksAt reads the messages of commits that were scanned before. Those that have been pruned are left out.
func (x *Index) linksAt(ctx context.Context, positions []int) ([]*link, error) {
	if len(positions) == 0 {
		return nil, nil
	}
	names := make([]string, len(positions))
	at := make(map[uint64]int, len(positions))
	for i, position := range positions {
		names[i], at[x.graph.number(position)] = x.graph.name(position), position
	}
	var links []*link
	err := x.repo.EachCommit(ctx, names, func(c *git.Commit) {
		l := newLink(c)
		l.position = at[number(c.ID)]
		links = append(links, l)
	}, "--ignore-missing", "--no-walk=unsorted")
	return links, err
}

// Include brings in the commits that entries name in COMMIT, whatever their messages say.
// An id that no scanned commit has, as after a squash, is passed over.
func (x *Index) Include(ctx context.Context, log entry.Log) error {
	return x.mended(ctx, func() error {
		missing, err := x.notIncluded(log)
		if err != nil || len(missing) == 0 || x.objects == nil {
			return err
		}
		if err := x.loadGraph(); err != nil {
			return err
		}
		var positions []int
		for i := range x.graph.len() {
			ids := missing[x.graph.number(i)>>shortShift]
			if slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(x.graph.name(i), id[:min(len(id), 16)]) }) {
				positions = append(positions, i)
			}
		}
		links, err := x.linksAt(ctx, positions)
		if err != nil || len(links) == 0 {
			return err
		}
		for _, l := range links {
			l.complete, l.included = true, true
		}
		links, err = x.read(ctx, links, x.lazy != nil)
		switch {
		case err != nil:
			return err
		case x.lazy != nil:
			x.postpone(links)
			return nil
		}
		return x.save(links, false)
	})
}

// shortShift leaves of a commit's number what its shortest id says.
const shortShift = 64 - 4*gate.ShortID

// notIncluded lists the ids in COMMIT that have no complete link, by their first digits.
func (x *Index) notIncluded(log entry.Log) (map[uint64][]string, error) {
	missing := map[uint64][]string{}
	for e := range log.All() {
		for _, id := range e.CommitIDs() {
			older, oldErr := x.old.Find(nil, completeKey(id))
			recent, newErr := x.new.Find(nil, completeKey(id))
			if err := cmp.Or(oldErr, newErr); err != nil {
				return nil, err
			}
			if len(older)+len(recent) == 0 && (x.lazy == nil || x.lazy.byKey[completeKey(id)] == nil) {
				short := number(id) >> shortShift
				missing[short] = append(missing[short], id)
			}
		}
	}
	return missing, nil
}
