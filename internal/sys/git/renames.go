package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// Rename is a file's move from one path to another.
type Rename struct{ From, To string }

var errOutOfTime = errors.New("out of time")

// Renames lists the renames in the newest commits that tip has and since has
// not, newest first. It reads at most limit commits, and no more after the
// deadline. since may be empty, or gone.
func (r Repo) Renames(ctx context.Context, since, tip string, limit int, deadline time.Time) ([]Rename, error) {
	args := []string{"rev-list", "--no-merges", "--ignore-missing", "--max-count=" + strconv.Itoa(limit), tip}
	if since != "" {
		args = append(args, "^"+since)
	}
	commits, err := r.Run(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	// With --always each commit prints its id, so the clock is looked at often.
	return r.renames(ctx, bytes.NewReader(commits), deadline, "diff-tree", "--stdin", "--always", "-r")
}

// StagedRenames lists the renames between a commit and the index.
func (r Repo) StagedRenames(ctx context.Context, commit string, deadline time.Time) ([]Rename, error) {
	return r.renames(ctx, nil, deadline, "diff-index", "--cached", commit)
}

func (r Repo) renames(ctx context.Context, stdin io.Reader, deadline time.Time, args ...string) ([]Rename, error) {
	// Comparing contents must not make a partial clone go to the network.
	r.Env = append([]string{"GIT_NO_LAZY_FETCH=1"}, r.Env...)
	var found []Rename
	err := r.Stream(ctx, stdin, func(out *bufio.Reader) error {
		next := func() string {
			field, _ := out.ReadString(0) // empty at the end; Stream reports git's failure
			return strings.TrimSuffix(field, "\x00")
		}
		for field := next(); field != ""; field = next() {
			if field[0] == 'R' {
				found = append(found, Rename{next(), next()})
			} else if time.Now().After(deadline) {
				return errOutOfTime
			}
		}
		return nil
	}, append(args, "-z", "-M", "--diff-filter=R", "--name-status", "--")...)
	if errors.Is(err, errOutOfTime) {
		err = nil
	}
	return found, err
}
