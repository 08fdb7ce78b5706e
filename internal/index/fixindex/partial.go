package fixindex

// This file deals with partial clones, in which git fetches old contents on demand.

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/sys/git"
)

// ErrUnfetched is the error for fix commits that a partial clone could not fetch.
var ErrUnfetched = errors.New("this clone is partial, and the contents of its fix commits could not be fetched")

// Partial reports whether git fetches old contents on demand.
func (x *Index) Partial() bool {
	packs, _ := os.ReadDir(x.common.Path("objects/pack"))
	return slices.ContainsFunc(packs, func(f os.DirEntry) bool { return strings.HasSuffix(f.Name(), ".promisor") })
}

// treeless reports whether a partial clone lacks even the trees of old commits.
func (x *Index) treeless(ctx context.Context) bool {
	if !x.Partial() {
		return false
	}
	filters, _ := x.repo.Settings(ctx, `^remote\..*\.partialclonefilter$`) // a failure shows in the next call
	return slices.ContainsFunc(slices.Collect(maps.Values(filters)), func(filter string) bool { return strings.Contains(filter, "tree:") })
}

// atHand keeps the links that a partial clone has the contents of, or that are worth fetching them for: those
// that may name an entry. Of the others it returns the reverts, which name their targets without any contents.
func (x *Index) atHand(ctx context.Context, links []*link) (kept, reverts []*link, err error) {
	var optional []*git.Commit
	for _, l := range links {
		if !l.unbound && !l.included {
			optional = append(optional, l.commit)
		}
	}
	if len(optional) == 0 || !x.Partial() {
		return links, nil, nil
	}
	treeless := x.treeless(ctx)
	var present map[string]bool
	if !treeless {
		// Looking for renames would fetch the contents.
		if err := x.repo.FillChanges(ctx, optional, "--no-renames"); err != nil {
			return nil, nil, err
		}
		var ids []string
		for _, c := range optional {
			ids = append(ids, BlobIDs(c.Changes)...)
		}
		present, err = x.repo.Present(ctx, ids)
	}
	for _, l := range links {
		lacks := treeless || slices.ContainsFunc(BlobIDs(l.commit.Changes), func(id string) bool { return !present[id] })
		l.commit.Changes = nil
		switch {
		case l.unbound, l.included, !lacks:
			kept = append(kept, l)
		case l.Revert:
			reverts = append(reverts, l)
		default:
			x.state.notFetched = true
		}
	}
	return kept, reverts, err
}

// prefetch gets the blobs that are missing in one request, where reading them would
// make one each. Git has no command for that, but does it before it packs objects.
func (x *Index) prefetch(ctx context.Context, links []*link) error {
	if len(links) == 0 || !x.Partial() {
		return nil
	}
	var ids, commits []string
	for _, l := range links {
		if l.unbound || l.included {
			ids = append(append(ids, l.logBlobs...), BlobIDs(l.commit.Changes)...)
			commits = append(commits, l.Commit)
		}
	}
	if len(commits) == 0 {
		return nil
	}
	logs, err := x.logIDs(commits)
	if err != nil {
		return err
	}
	for _, log := range logs {
		ids = append(ids, log.main)
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return id == "" })
	return x.repo.Stream(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), func(pack *bufio.Reader) error {
		_, err := io.Copy(io.Discard, pack)
		return err
	}, "pack-objects", "--quiet", "--stdout", "--window=0", "--compression=0")
}

// unfetched explains git's failure to read old commits, if a partial clone may be the cause.
func (x *Index) unfetched(err error) error {
	if x.Partial() {
		return fmt.Errorf("%w: %w", ErrUnfetched, err)
	}
	return err
}
