package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text/hint"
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
	// Base, if set, is the commit whose settings hold as well as each commit's own.
	Base string
	// Title is that of the pull request, which a squash makes the subject.
	Title string
	// InHook is set where a push waits for the verdict.
	InHook bool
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
	s, err := newSession(ctx, repo)
	if err != nil {
		return nil, err
	}
	defer s.close()
	policy := repo.defaultPolicy()
	s.tips, s.fallback = r.Tips, func() (*gate.Policy, error) { return policy, nil }
	s.depth = r.depth(len(commits))
	w := &walk{session: s, report: report, commits: commits, children: map[string]int{}}
	shallow := s.shallow()
	for _, c := range commits {
		if slices.Contains(shallow, c.ID) {
			return nil, hint.Add(fmt.Errorf("this clone is shallow, and %s is cut off at %.8s", r.Label, c.ID), deepenHint)
		}
		for _, parent := range c.Parents {
			w.children[parent]++
		}
		w.bases = append(w.bases, c.Parents...)
	}
	if err := w.fillChanges(ctx); err != nil {
		return nil, fmt.Errorf("listing what each commit changes: %w", err)
	}
	if err := w.readBase(r.Base); err != nil {
		return nil, err
	}
	if err := w.run(ctx); err != nil {
		return nil, err
	}
	if err := w.judgeTitle(ctx, r); err != nil {
		return nil, err
	}
	return report, w.listDecisions()
}

// depth says how many of the fixes in history are read for a range of so many commits.
func (r Range) depth(commits int) fixindex.Depth {
	switch {
	case r.InHook:
		return fixindex.Logged
	case commits <= fixindex.MaxShortRange:
		return fixindex.ByFile
	}
	return fixindex.All
}

// deepenHint is the mend for history that a clone lacks.
const deepenHint = `fetch it all: git fetch --unshallow; on GitHub give actions/checkout fetch-depth: 0; on GitLab set GIT_DEPTH: "0"`

// walk is the judging of one range.
type walk struct {
	*session
	report  *Report
	commits []*git.Commit
	judged  []gate.Stored
	broken  []error // of the settings that have been warned of
	// children counts the commits still to be judged on top of each, whose log is kept until then.
	children map[string]int
	// merged has, for each merge, the changes from each parent after the first.
	merged  map[string][][]git.Change
	fetched *entry.File // the last version of the main file to be read; the next one differs little
}

// fillChanges compares each commit with each of its parents: all first parents at once, then all second ones, and so on.
func (w *walk) fillChanges(ctx context.Context) error {
	w.merged = map[string][][]git.Change{}
	batch := w.commits
	for n := 1; len(batch) > 0; n++ {
		if err := w.repo.FillChanges(ctx, batch); err != nil {
			return err
		}
		for _, c := range batch {
			if n > 1 {
				w.merged[c.ID] = append(w.merged[c.ID], c.Changes)
			}
		}
		batch = nil
		for _, c := range w.commits {
			if n < len(c.Parents) {
				batch = append(batch, &git.Commit{ID: c.ID, Parents: c.Parents[n:]})
			}
		}
	}
	return nil
}

// readBase holds the range to the settings of its base, so that it cannot loosen its own rules.
func (w *walk) readBase(base string) error {
	if base == "" {
		return nil
	}
	settings, err := w.settingsAt(base)
	if err == nil && !settings.tracked {
		var st state
		if st, err = w.readState(base); !st.adopted {
			return err // errlog comes in with the range
		}
	}
	w.base = settings.policy
	w.warnIfBroken(base, settings, "the defaults hold")
	return err
}

// warnIfBroken does not fail, which would refuse the very commit that mends the settings.
func (w *walk) warnIfBroken(commit string, s settings, instead string) {
	if s.broken != nil && !slices.Contains(w.broken, s.broken) {
		w.broken = append(w.broken, s.broken)
		w.report.warn(fmt.Sprintf("the settings at %.8s cannot be read, so %s: %v", commit, instead, s.broken), hint.Of(s.broken)...)
	}
}

// run has one goroutine read and parse each commit's files while another judges.
func (w *walk) run(ctx context.Context) error {
	stream, err := w.repo.Objects(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	// Reading ahead goes by the tip's settings. A commit with others has its files read when it is judged.
	tip, err := w.settingsAt(w.tips[0])
	if err != nil {
		return err
	}
	policy, guards := tip.policy, false
	if policy.Gate.Undo != "off" {
		fixes, err := w.fixesFor(ctx, policy, source{})
		if err != nil {
			return err
		}
		guards = !fixes.Empty()
	}
	var ids []string
	guarded := make([][]gate.Change, len(w.commits))
	for i, c := range w.commits {
		if len(c.Parents) == 1 && guards {
			guarded[i] = policy.Guarded(gateChanges(c.Changes))
		}
		ids = append(ids, gitlog.BlobIDs(gitlog.Written(policy.Log, c.Changes))...)
		ids = append(ids, fixindex.BlobIDs(gitChanges(guarded[i]))...)
	}
	stream.Ask(ids...)

	queue := make(chan contents, 2)
	group, stopped := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(queue)
		for i, c := range w.commits {
			next, err := w.fetch(stream, policy.Log, c, guarded[i])
			if err != nil {
				return fmt.Errorf("commit %.8s: %w", c.ID, err)
			}
			select {
			case queue <- next:
			case <-stopped.Done():
				return stopped.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		// The first parent's log is unpacked while the first commit's is. An error shows when that is judged.
		if parent := w.commits[0].Parent(); parent != "" {
			_, _ = w.stateOf(parent)
		}
		for next := range queue {
			commit := w.commits[len(w.judged)]
			if err := w.judgeCommit(ctx, commit, next); err != nil {
				return fmt.Errorf("commit %.8s: %w", commit.ID, err)
			}
		}
		return nil
	})
	return group.Wait()
}

func (w *walk) fetch(stream *git.Objects, names gate.LogSettings, c *git.Commit, guarded []gate.Change) (next contents, err error) {
	next = contents{logFiles: map[git.Blob]*entry.File{}, changes: guarded}
	for _, b := range gitlog.Written(names, c.Changes) {
		blob, err := stream.Next(entry.MaxLog)
		if err != nil {
			return next, err
		}
		if next.logFiles[b], err = gitlog.Parse(b.Path, blob, w.fetched); err != nil {
			return next, err
		}
		if b.Path == names.File {
			w.fetched = next.logFiles[b]
		}
	}
	next.edits, err = fixindex.NextEdits(stream, gitChanges(guarded))
	return next, err
}

func (w *walk) judgeCommit(ctx context.Context, commit *git.Commit, ready contents) error {
	message := gate.ParseMessage(commit.Message)
	v, err := w.judge(ctx, source{
		known: gate.Commit{
			Message: message, Author: gate.Author{Name: commit.Name, Email: commit.Email}, Earlier: w.judged,
			Time: time.Unix(commit.Time, 0),
		},
		id: commit.ID, parents: commit.Parents, changes: commit.Changes, merged: w.merged[commit.ID], ready: ready,
		untracked: func() (*Private, error) { return w.repo.Private.at(commit.Time), nil },
	})
	if err != nil {
		return err
	}
	w.report.add(commit, message.Subject, v)
	w.judged = append(w.judged, stored(commit))
	w.warnIfBroken(commit.ID, w.states[commit.ID].settings, "earlier ones or the defaults hold")
	for _, parent := range commit.Parents {
		w.children[parent]--
		if w.children[parent] == 0 {
			delete(w.states, parent)
		}
	}
	return nil
}
