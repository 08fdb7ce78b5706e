package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"
)

// Commit is a commit as it is stored.
type Commit struct {
	ID          string
	Parents     []string
	Name, Email string // the author's
	Time        int64  // when it was authored
	Zone        string // the author's, as +0100
	Message     string
	Changes     []Change // set by FillChanges
}

// Parent is the first parent, if there is one.
func (c *Commit) Parent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// setTime reads a time as git stores it: seconds, and a zone.
func (c *Commit) setTime(raw string) {
	seconds, zone, _ := strings.Cut(strings.TrimSpace(raw), " ")
	c.Time, _ = strconv.ParseInt(seconds, 10, 64)
	c.Zone = zone
}

// Day is the date on which the author made the commit, as 2027-01-02.
func (c *Commit) Day() string {
	zone, _ := time.Parse("-0700", c.Zone) // UTC if it cannot be read
	_, offset := zone.Zone()
	return time.Unix(c.Time+int64(offset), 0).UTC().Format(time.DateOnly)
}

// Commits lists what rev-list finds for revs, such as "a" and "^b", under its options.
func (r Repo) Commits(ctx context.Context, revs []string, options ...string) ([]*Commit, error) {
	var commits []*Commit
	err := r.EachCommit(ctx, revs, func(c *Commit) { commits = append(commits, c) }, options...)
	return commits, err
}

// EachCommit is Commits that hands each one over while git looks for the next.
func (r Repo) EachCommit(ctx context.Context, revs []string, each func(*Commit), options ...string) error {
	args := append([]string{"rev-list", "--encoding=UTF-8", "--date=raw", "--format=%P%x00%an%x00%ae%x00%ad%x00%B%x00"}, options...)
	return r.Stream(ctx, revList(revs), func(out *bufio.Reader) error {
		for {
			var f [5]string
			for i := range f {
				s, err := out.ReadString(0)
				if errors.Is(err, io.EOF) && i == 0 && strings.TrimSpace(s) == "" {
					return nil
				} else if err != nil {
					return err
				}
				f[i] = s[:len(s)-1]
			}
			ids := strings.Fields(f[0])[1:] // after the word "commit"
			c := &Commit{ID: ids[0], Parents: ids[1:], Name: f[1], Email: f[2], Message: f[4]}
			c.setTime(f[3])
			each(c)
		}
	}, append(args, "--stdin")...)
}

func revList(revs []string) io.Reader { return strings.NewReader(strings.Join(revs, "\n") + "\n") }

// Commit reads the parents, the time and the message of a commit object.
func (o Object) Commit() *Commit {
	head, message, _ := strings.Cut(string(o.Data), "\n\n")
	c := &Commit{ID: o.ID, Message: message}
	for line := range strings.SplitSeq(head, "\n") {
		if id, ok := strings.CutPrefix(line, "parent "); ok {
			c.Parents = append(c.Parents, id)
		} else if strings.HasPrefix(line, "author ") {
			c.setTime(line[strings.LastIndexByte(line, '>')+1:])
		}
	}
	return c
}

// Changing lists the commits among revs, merges left out, that change the paths.
func (r Repo) Changing(ctx context.Context, revs []string, paths ...string) ([]string, error) {
	args := []string{"rev-list", "--ignore-missing", "--full-history", "--no-merges", "--stdin", "--"}
	for _, path := range paths {
		args = append(args, ":(top,literal)"+path)
	}
	out, err := r.Input(ctx, revList(revs), args...)
	return strings.Fields(string(out)), err
}

// CommitID resolves a revision, or returns nothing if it is no commit here.
func (r Repo) CommitID(ctx context.Context, rev string) (string, error) {
	return r.Resolve(ctx, rev+"^{commit}")
}

// Resolve returns the id of what a revision names, or nothing if it names nothing.
func (r Repo) Resolve(ctx context.Context, rev string) (string, error) {
	id, err := r.Line(ctx, "rev-parse", "-q", "--verify", "--end-of-options", rev)
	if Exited(err, 1) {
		return "", nil
	}
	return id, err
}

// Ref is a branch or a tag.
type Ref struct {
	Name, ID string
	Target   string // the ref that a symbolic one points to
}

// Refs lists the refs with these names, or under them.
func (r Repo) Refs(ctx context.Context, names ...string) ([]Ref, error) {
	out, err := r.Run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)"}, names...)...)
	var refs []Ref
	for line := range strings.Lines(string(out)) {
		if f := strings.Split(strings.TrimSuffix(line, "\n"), " "); len(f) == 3 {
			refs = append(refs, Ref{f[0], f[1], f[2]})
		}
	}
	return refs, err
}
