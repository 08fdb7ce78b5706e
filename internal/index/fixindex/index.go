// Package fixindex links entries to the commits that fixed them, by the markers in
// commit messages. What it derives is cached in the clone's git folder.
package fixindex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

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

// Link is a commit that has a marker or is a revert.
type Link = gate.Link

// keysOf lists what a link is found by.
func keysOf(l *Link) []undo.Key {
	keys := l.Fix.Keys()
	for _, path := range l.Files {
		keys = append(keys, pathKey(path))
	}
	return keys
}

// Index holds the links among the ancestors of some tips.
type Index struct {
	repo   git.Repo
	common safefile.Dir
	state  safefile.Dir
	policy *gate.Policy
	// Shallow lists the commits at which a shallow clone's history is cut.
	Shallow []string
	// Progress, if set, is told how the reading of fix commits goes.
	Progress func(done, total int)

	identity string
	old, new segment
	wanted   []string // the tips that Extend was given

	// Read when a change first undoes something.
	graph      *graph
	everything []*Link
}

// Open reads the cache, and runs nothing. Close the index when done.
func Open(repo git.Repo, commonDir string, policy *gate.Policy) *Index {
	x := &Index{repo: repo, common: safefile.Dir(commonDir), state: project.StateIn(commonDir), policy: policy}
	shallow, _ := x.common.Read("shallow", 64<<20) // absent in a full clone
	x.Shallow = strings.Fields(string(shallow))
	// A clone that is deepened gains ancestors below the tips that were scanned.
	x.identity = fmt.Sprint(cache.Build(), x.Shallow, policy.Log.File, policy.Log.Rules, policy.Log.Notes, policy.Gate.Docs)
	x.old = readSegment(cache.Load(x.state, oldFile, x.identity))
	x.new = readSegment(cache.Load(x.state, newFile, x.newIdentity()))
	if x.new.Len() == 0 {
		x.new.tips = x.old.tips
	}
	return x
}

// newIdentity ties the new segment to the old one that it adds to.
func (x *Index) newIdentity() string { return fmt.Sprint(x.identity, x.old.Sum) }

// Close releases the cache's files.
func (x *Index) Close() {
	x.old.Close()
	x.new.Close()
}

// Empty reports whether no commit has a marker.
func (x *Index) Empty() bool { return x.old.Len() <= 1 && x.new.Len() <= 1 }

// ExtendTo is Extend for one commit that has been read already. The usual case,
// a commit on top of a scanned one, then needs no walk of the history.
func (x *Index) ExtendTo(ctx context.Context, objects *git.Objects, tip *git.Commit) error {
	known := func(id string) bool { return slices.Contains(x.new.tips, id) }
	// A message in another encoding is for git to convert.
	if known(tip.ID) || len(tip.Parents) != 1 || !known(tip.Parent()) || !utf8.ValidString(tip.Message) {
		return x.Extend(ctx, objects, tip.ID)
	}
	x.wanted = []string{tip.ID}
	links, err := x.link(ctx, objects, []*git.Commit{tip})
	if err != nil {
		return err
	}
	x.new.tips = slices.DeleteFunc(x.new.tips, func(id string) bool { return id == tip.Parent() })
	return x.save(ctx, objects, links)
}

// Extend brings in the ancestors of tips that have not been scanned.
func (x *Index) Extend(ctx context.Context, objects *git.Objects, tips ...string) error {
	x.wanted = tips
	revs := slices.DeleteFunc(slices.Clone(tips), func(id string) bool { return slices.Contains(x.new.tips, id) })
	if len(revs) == 0 {
		return nil
	}
	for _, id := range x.new.tips {
		revs = append(revs, "^"+id)
	}
	links, err := x.scan(ctx, objects, revs)
	if err != nil {
		return err
	}
	return x.save(ctx, objects, links)
}

func (x *Index) save(ctx context.Context, objects *git.Objects, links []*Link) error {
	if err := x.add(links); !errors.Is(err, cache.ErrDamaged) {
		return err
	}
	return x.rebuild(ctx, objects)
}

func (x *Index) rebuild(ctx context.Context, objects *git.Objects) error {
	x.Close()
	x.new.tips = nil
	_ = os.Remove(x.state.Path(oldFile))
	return x.Extend(ctx, objects, x.wanted...)
}

// add saves links and the wanted tips. The cache may be read-only: the index then lives in memory.
func (x *Index) add(links []*Link) error {
	tips := slices.Concat(x.wanted, x.new.tips)
	tips = tips[:min(len(tips), max(maxTips, len(x.wanted)))]
	recent, err := x.new.all()
	if err != nil {
		return err
	}
	recent = distinct(recent, links)
	x.new.Close()
	x.new = newSegment(x.newIdentity(), tips, recent)
	if x.new.Size() > foldSize {
		older, err := x.old.all()
		if err != nil {
			return err
		}
		x.old.Close()
		x.old = newSegment(x.identity, tips, distinct(older, recent))
		x.new = newSegment(x.newIdentity(), tips, nil)
		_ = x.old.Save(x.state, oldFile)
	}
	_ = x.new.Save(x.state, newFile)
	return nil
}

// distinct joins lists. A commit is scanned again when the tip above it is forgotten.
func distinct(lists ...[]*Link) []*Link {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(l *Link) bool {
		again := seen[l.Commit]
		seen[l.Commit] = true
		return again
	})
}

// read gets links from both segments. If one is damaged it builds the cache anew,
// or with no objects to read, leaves that to the next commit.
func (x *Index) read(ctx context.Context, objects *git.Objects, from func(segment) ([]*Link, error)) ([]*Link, error) {
	both := func() ([]*Link, error) {
		older, oldErr := from(x.old)
		recent, newErr := from(x.new)
		return distinct(older, recent), errors.Join(oldErr, newErr)
	}
	if links, damage := both(); damage == nil || objects == nil {
		return links, nil
	}
	if err := x.rebuild(ctx, objects); err != nil {
		return nil, err
	}
	return both()
}

// Find lists the links, on any branch, that are filed under one of the keys.
func (x *Index) Find(ctx context.Context, objects *git.Objects, keys []undo.Key) ([]*Link, error) {
	return x.read(ctx, objects, func(s segment) ([]*Link, error) { return s.find(keys) })
}
