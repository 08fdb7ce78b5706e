// Package fixindex finds the fixes in a repository's history: the commits that name
// an entry, and those whose message calls them a fix. What it derives is cached in
// the clone's git folder.
package fixindex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const (
	// The old segment is large and seldom written. The new one is small, and is
	// written at every commit, until it is folded into the old.
	oldFile  = "fixes.old"
	newFile  = "fixes.new"
	foldSize = 32 << 10
	maxTips  = 32
)

// Depth is how much of the history's contents an Index reads.
type Depth int

const (
	// Logged is for a hook. It reads the commits that may name an entry, and past fixes only if they are few.
	Logged Depth = iota
	// All reads every fix.
	All
	// ByFile is for a short range. Where All would have much to read, it saves
	// nothing, and reads the fixes to a file only when Load is given that file.
	ByFile
)

// link is a commit that the index holds.
type link struct {
	gate.Link
	position int // in the graph
	// complete is true if its tests are read too, as those of a logged fix must be.
	complete bool

	// These serve only while it is being read.
	commit     *git.Commit
	unbound    bool
	changesLog bool
	hasLines   bool
	logBlobs   []string // the versions of the log's files that it changes
	included   bool     // an entry names it in COMMIT
}

// Index holds the links among the ancestors of some tips. It is for one goroutine at a time.
type Index struct {
	// Depth is Logged unless it is set.
	Depth Depth
	// Progress, if set, is told how the reading of fix commits goes.
	Progress func(done, total int)
	// Shallow lists the commits at which a shallow clone's history is cut.
	Shallow []string
	// PutOff is the number of past fixes that this run found, and left for later.
	PutOff int

	repo    git.Repo
	objects *git.Objects // nil where git must not be run
	logs    []namedLog   // today's name first
	common  safefile.Dir
	folder  safefile.Dir
	policy  *gate.Policy

	identity string
	old, new segment
	state    state
	graph    *graph   // nil until it is needed
	wanted   []string // the tips that Extend was given
	lazy     *lazy    // set while Depth is ByFile and there is much to read

	reachedFrom string // the commit that was last asked about, and its ancestors
	reached     []bool
}

// Open reads the cache, and runs nothing. With no objects, it only ever answers from the cache. Close the index when done.
func Open(repo git.Repo, objects *git.Objects, commonDir string, policy *gate.Policy) *Index {
	repo.Frugal = true
	x := &Index{repo: repo, objects: objects, common: safefile.Dir(commonDir), folder: project.StateIn(commonDir), policy: policy}
	x.addLog(policy.Log)
	shallow, _ := x.common.Read("shallow", 64<<20) // absent in a full clone
	x.Shallow = strings.Fields(string(shallow))
	// A clone that is deepened gains ancestors below the tips that were scanned.
	x.identity = fmt.Sprint(cache.Build(), undo.Version, x.Shallow, policy.Log.File, policy.Log.Rules, policy.Log.Notes, policy.Gate.Docs)
	x.load()
	return x
}

func (x *Index) load() {
	var oldState state
	x.old, oldState = openSegment(cache.Load(x.folder, oldFile, x.identity))
	x.new, x.state = openSegment(cache.Load(x.folder, newFile, x.newIdentity()))
	if x.new.Len() == 0 {
		x.state = oldState
	}
}

// newIdentity ties the new segment to the old one that it adds to.
func (x *Index) newIdentity() string { return fmt.Sprint(x.identity, x.old.Sum) }

// Close releases the cache's files.
func (x *Index) Close() {
	x.graph = nil
	x.old.Close()
	x.new.Close()
}

// Empty reports whether no fix is known.
func (x *Index) Empty() bool {
	return x.old.Len() <= firstLinkRow && x.new.Len() <= firstLinkRow && x.lazy == nil
}

// Unread is the number of past fixes that hooks have left for later.
func (x *Index) Unread() int { return x.state.unread }

func (x *Index) loadGraph() error {
	if x.graph != nil {
		return nil
	}
	older, oldErr := x.old.nodes()
	recent, newErr := x.new.nodes()
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	x.graph = &graph{older, slices.Clone(recent)}
	return nil
}

// mended does a step. If the cache turns out damaged, it makes that anew and does the step again.
// With no objects to read, that is left to the next commit, and the step sees an empty index.
func (x *Index) mended(ctx context.Context, step func() error) error {
	if err := step(); !errors.Is(err, cache.ErrDamaged) {
		return err
	}
	x.Close()
	x.old, _ = openSegment(x.old.File)
	x.new, _ = openSegment(x.new.File)
	x.state, x.lazy, x.reachedFrom = state{head: x.state.head}, nil, ""
	if x.objects != nil {
		_ = os.Remove(x.folder.Path(oldFile))
		if err := x.extend(ctx); err != nil {
			return err
		}
	}
	return step()
}

// save adds links, and writes the graph and the state. Set allRead once no past fix is left for later.
// The cache may be read-only: the index then lives in memory.
func (x *Index) save(links []*link, allRead bool) error {
	recent, err := x.new.appendAll(nil)
	if err != nil {
		return err
	}
	recent = append(recent, links...)
	// The marks of unread fixes may be in the old segment.
	fold := allRead && x.state.unread > 0
	if fold {
		x.state.unread = 0
	}
	x.new.Close()
	if !fold && len(x.graph.new) < foldSize {
		x.new = newSegment(x.newIdentity(), x.state, x.graph.new, latest(recent))
	}
	if x.new.Len() == 0 || x.new.Size() > foldSize {
		all, err := x.old.appendAll(nil)
		if err != nil {
			return err
		}
		nodes := x.graph.whole(allRead)
		x.old.Close()
		x.old = newSegment(x.identity, x.state, nodes, latest(append(all, recent...)))
		x.new = newSegment(x.newIdentity(), x.state, nil, nil)
		x.graph = &graph{old: nodes}
		_ = x.old.Save(x.folder, oldFile)
	}
	_ = x.new.Save(x.folder, newFile)
	return nil
}

// latest puts links in the order of history, and keeps one of each commit: the one that was read in full.
func latest(links []*link) []*link {
	slices.SortStableFunc(links, func(a, b *link) int {
		if a.position != b.position || a.complete == b.complete {
			return a.position - b.position
		} else if a.complete {
			return -1
		}
		return 1
	})
	return slices.CompactFunc(links, func(a, b *link) bool { return a.position == b.position })
}
