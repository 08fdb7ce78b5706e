package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// Repo is a repository to check. It may be bare.
type Repo struct {
	git.Repo
	CommonDir string
	Progress  Progress
	// LogFile, if set, holds over the settings.
	LogFile string
	// Private, if set, is a log that git ignores, and so no commit has.
	Private *Private
}

// Range is the commits that Tips reach and Not does not.
type Range struct {
	Label string // as it is shown
	Tips  []string
	Not   []string
	// Base is the commit whose settings hold, if there is one.
	Base string
	// Title is that of the pull request, which a squash makes the subject.
	Title string
}

// Run judges every commit of a range against its own tree, oldest first.
func Run(ctx context.Context, repo Repo, r Range) (*Report, error) {
	report := &Report{Range: r.Label}
	if len(r.Tips) == 0 {
		return report, nil
	}
	revs := slices.Clone(r.Tips)
	for _, id := range r.Not {
		revs = append(revs, "^"+id)
	}
	commits, err := repo.Commits(ctx, revs, "--topo-order", "--reverse")
	if err != nil || len(commits) == 0 {
		return report, err
	}
	if err := repo.FillChanges(ctx, commits); err != nil {
		return nil, err
	}
	objects, err := repo.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	policy, err := repo.policyOf(objects, r, commits, report)
	if err != nil {
		return nil, err
	}
	w := &walk{
		session: newSession(repo.Repo, repo.CommonDir, objects, policy, repo.Progress),
		repo:    repo, report: report, commits: commits,
		states: map[string]*state{}, children: map[string]int{},
	}
	defer w.fixes.Close()
	for _, c := range commits {
		if slices.Contains(w.fixes.Shallow, c.ID) {
			return nil, fmt.Errorf("this clone is shallow, and %s is cut off at %.8s%s", r.Label, c.ID, DeepenHint)
		}
		for _, parent := range c.Parents {
			w.children[parent]++
		}
	}
	if w.guards() {
		if err := w.fixes.Extend(ctx, objects, r.Tips...); err != nil {
			return nil, err
		}
		report.Warnings = append(report.Warnings, w.blindSpots()...)
	}
	if err := w.run(ctx); err != nil {
		return nil, err
	}
	w.judgeTitle(r.Title)
	return report, w.listDecisions()
}

// DeepenHint is the mend for history that a clone lacks.
const DeepenHint = "\nhint: fetch it all: git fetch --unshallow; on GitHub give actions/checkout fetch-depth: 0; on GitLab set GIT_DEPTH: \"0\""

// walk is the judging of one range.
type walk struct {
	*session
	repo    Repo
	report  *Report
	commits []*git.Commit

	// A commit's log is kept until its last child has been judged.
	states   map[string]*state
	children map[string]int
	last     *state
	code     bool // whether any commit changed code

	// The last versions of the main file to be read, and to pass lint. The next ones differ little.
	fetched, sound *entry.File

	earlier []*git.Commit // those before the range that a fixup! may still be squashed into
}

type state struct {
	log entry.Log
	// adopted is true once there has been a log, so that deleting it switches nothing off.
	adopted bool
}

// contents is what a commit's verdict needs from git.
type contents struct {
	files []*entry.File
	edits []gate.Edit
}

// run has one goroutine read and parse each commit's files while another judges.
func (w *walk) run(ctx context.Context) error {
	stream, err := w.repo.Objects(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	var ids []string
	guarded := make([][]git.Change, len(w.commits))
	for i, c := range w.commits {
		if len(c.Parents) == 1 {
			guarded[i] = w.guarded(c.Changes)
		}
		ids = append(append(ids, blobIDs(written(w.policy.Log, c.Changes))...), fixindex.BlobIDs(guarded[i])...)
	}
	stream.Ask(ids...)

	queue := make(chan contents, 2)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(queue)
		for i, c := range w.commits {
			next, err := w.fetch(stream, c, guarded[i])
			if err != nil {
				return fmt.Errorf("commit %.8s: %w", c.ID, err)
			}
			select {
			case queue <- next:
			case <-ctx.Done():
				return nil
			}
		}
		return nil
	})
	group.Go(func() error {
		// The first parent's log is unpacked while the first commit's is. An error shows when that is judged.
		if parent := w.commits[0].Parent(); parent != "" {
			_, _ = w.stateOf(parent)
		}
		i := 0
		for next := range queue {
			if err := w.judge(ctx, i, next); err != nil {
				return fmt.Errorf("commit %.8s: %w", w.commits[i].ID, err)
			}
			i++
		}
		return nil
	})
	return group.Wait()
}

func (w *walk) fetch(stream *git.Objects, c *git.Commit, guarded []git.Change) (next contents, err error) {
	for _, b := range written(w.policy.Log, c.Changes) {
		blob, err := stream.Next(entry.MaxLog)
		if err != nil {
			return next, err
		}
		f, err := parse(b.Path, blob, w.fetched)
		if err != nil {
			return next, err
		}
		if b.Path == w.policy.Log.File {
			w.fetched = f
		}
		next.files = append(next.files, f)
	}
	next.edits, err = fixindex.NextEdits(stream, guarded)
	return next, err
}

func (w *walk) stateOf(parent string) (*state, error) {
	s := w.states[parent]
	if s == nil {
		log, err := w.logs.at(parent)
		if err != nil {
			return nil, err
		}
		s = &state{log, len(log) > 0}
		w.states[parent] = s
	}
	return s, nil
}

func (w *walk) judge(ctx context.Context, i int, next contents) (err error) {
	commit := w.commits[i]
	own := gate.ParseMessage(commit.Message)
	c := &gate.Commit{Author: gate.Author{Name: commit.Name, Email: commit.Email}, Merge: len(commit.Parents) > 1, Code: w.hasCode(commit.Changes)}
	now := &state{}
	for n, parent := range commit.Parents {
		s, err := w.stateOf(parent)
		if err != nil {
			return err
		}
		if w.children[parent]--; w.children[parent] == 0 {
			delete(w.states, parent)
		}
		if c.Before, now.adopted = append(c.Before, s.log), now.adopted || s.adopted; n == 0 {
			now.log = s.log
		}
	}
	now.log = after(now.log, w.policy.Log, commit.Changes, next.files)
	now.adopted = now.adopted || len(now.log) > 0
	w.states[commit.ID], c.Log = now, now.log

	if private := w.repo.Private; !now.adopted && private != nil && commit.Time >= private.Since {
		c.Log, c.Before = private.Log, []entry.Log{private.Log}
		c.Unversioned = true
	} else if !now.adopted {
		w.report.skip(commit, own)
		return nil
	}
	w.last, w.code = &state{log: c.Log}, w.code || c.Code
	if c.Message, err = w.squashed(ctx, i, own); err != nil {
		return err
	}
	if c.Code && !c.Merge {
		if c.Edits, err = w.read(w.forbidden(c.Log, commit.Changes)); err != nil {
			return err
		}
		if c.Undone, err = w.undone(ctx, commit.Parent(), next.edits, c.Log); err != nil {
			return err
		}
	}
	c.Sound = w.sound
	v := gate.Judge(c, w.policy)
	w.report.add(commit, own, v)
	w.sound = cmp.Or(v.Sound, w.sound)
	return nil
}
