package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
)

// Commit is a commit as it is stored.
type Commit struct {
	ID          string
	Parents     []string
	Name, Email string // the author's
	Time        int64  // when it was authored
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

// Commits lists what rev-list finds for revs, such as "a" and "^b", under its options.
func (r Repo) Commits(ctx context.Context, revs []string, options ...string) ([]*Commit, error) {
	var commits []*Commit
	args := append([]string{"rev-list", "--encoding=UTF-8", "--format=%P%x00%an%x00%ae%x00%at%x00%B%x00"}, options...)
	err := r.Stream(ctx, revList(revs), func(out *bufio.Reader) error {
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
			time, _ := strconv.ParseInt(f[3], 10, 64)
			commits = append(commits, &Commit{ID: ids[0], Parents: ids[1:], Name: f[1], Email: f[2], Time: time, Message: f[4]})
		}
	}, append(args, "--stdin")...)
	return commits, err
}

func revList(revs []string) io.Reader { return strings.NewReader(strings.Join(revs, "\n") + "\n") }

// Commit reads the parents, the time and the message of a commit object.
func (o Object) Commit() *Commit {
	head, message, _ := strings.Cut(string(o.Data), "\n\n")
	c := &Commit{ID: o.ID, Message: message}
	for line := range strings.SplitSeq(head, "\n") {
		if id, ok := strings.CutPrefix(line, "parent "); ok {
			c.Parents = append(c.Parents, id)
		} else if words := strings.Fields(line); strings.HasPrefix(line, "author ") && len(words) > 2 {
			c.Time, _ = strconv.ParseInt(words[len(words)-2], 10, 64) // the time zone follows it
		}
	}
	return c
}

// Ancestry lists the commits that tips reach, each with its parents and after them.
func (r Repo) Ancestry(ctx context.Context, tips []string) ([][]string, error) {
	out, err := r.Input(ctx, revList(tips), "rev-list", "--parents", "--topo-order", "--reverse", "--stdin")
	var commits [][]string
	for line := range strings.Lines(string(out)) {
		commits = append(commits, strings.Fields(line))
	}
	return commits, err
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
