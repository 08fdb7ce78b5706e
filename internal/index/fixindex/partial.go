package fixindex

// This file deals with partial clones, in which git fetches old contents on demand.

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// ErrUnfetched is the error for fix commits that a partial clone could not fetch.
var ErrUnfetched = errors.New("this clone is partial, and the contents of its fix commits could not be fetched")

func (x *Index) partial() bool {
	packs, _ := os.ReadDir(x.common.Path("objects/pack"))
	return slices.ContainsFunc(packs, func(f os.DirEntry) bool { return strings.HasSuffix(f.Name(), ".promisor") })
}

// prefetch gets the blobs that are missing in one request, where reading them would
// make one each. Git has no command for that, but does it before it packs objects.
func (x *Index) prefetch(ctx context.Context, ids []string) error {
	if len(ids) == 0 || !x.partial() {
		return nil
	}
	return x.repo.Stream(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), func(pack *bufio.Reader) error {
		_, err := io.Copy(io.Discard, pack)
		return err
	}, "pack-objects", "--quiet", "--stdout", "--window=0", "--compression=0")
}

// unfetched explains git's failure to read old commits, if a partial clone may be the cause.
func (x *Index) unfetched(err error) error {
	if x.partial() {
		return fmt.Errorf("%w: %w", ErrUnfetched, err)
	}
	return err
}
