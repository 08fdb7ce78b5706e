package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	w := &walk{session: newSession(repo, objects, policy), report: report, commits: commits, children: map[string]int{}}
	defer w.fixes.Close()
	for _, c := range commits {
		if slices.Contains(w.fixes.Shallow, c.ID) {
			return nil, hint.Add(fmt.Errorf("this clone is shallow, and %s is cut off at %.8s", r.Label, c.ID), deepenHint)
		}
		for _, parent := range c.Parents {
			w.children[parent]++
		}
		w.bases = append(w.bases, c.Parents...)
	}
	if policy.Gate.Undo != "off" {
		if err := w.fixes.Extend(ctx, objects, r.Tips...); err != nil {
			return nil, err
		}
		if why := w.missingHistory(); why != "" {
			report.warn(gate.PartOfHistory(why))
		}
	}
	if err := w.run(ctx); err != nil {
		return nil, err
	}
	w.judgeTitle(r.Title)
	return report, w.listDecisions()
}

// deepenHint is the mend for history that a clone lacks.
const deepenHint = `fetch it all: git fetch --unshallow; on GitHub give actions/checkout fetch-depth: 0; on GitLab set GIT_DEPTH: "0"`

// walk is the judging of one range.
type walk struct {
	*session
	report  *Report
	commits []*git.Commit
	judged  []gate.Stored
	// children counts the commits still to be judged on top of each, whose log is kept until then.
	children map[string]int
	fetched  *entry.File // the last version of the main file to be read; the next one differs little
}

// run has one goroutine read and parse each commit's files while another judges.
func (w *walk) run(ctx context.Context) error {
	stream, err := w.repo.Objects(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	var ids []string
	guarded := make([][]gate.Change, len(w.commits))
	for i, c := range w.commits {
		if len(c.Parents) == 1 && w.policy.Gate.Undo != "off" && !w.fixes.Empty() {
			guarded[i] = w.policy.Guarded(gateChanges(c.Changes))
		}
		ids = append(ids, gitlog.BlobIDs(gitlog.Written(w.policy.Log, c.Changes))...)
		ids = append(ids, fixindex.BlobIDs(gitChanges(guarded[i]))...)
	}
	stream.Ask(ids...)

	queue := make(chan contents, 2)
	group, stopped := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(queue)
		for i, c := range w.commits {
			next, err := w.fetch(stream, c, guarded[i])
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

func (w *walk) fetch(stream *git.Objects, c *git.Commit, guarded []gate.Change) (next contents, err error) {
	next = contents{logFiles: map[git.Blob]*entry.File{}, changes: guarded}
	for _, b := range gitlog.Written(w.policy.Log, c.Changes) {
		blob, err := stream.Next(entry.MaxLog)
		if err != nil {
			return next, err
		}
		if next.logFiles[b], err = gitlog.Parse(b.Path, blob, w.fetched); err != nil {
			return next, err
		}
		if b.Path == w.policy.Log.File {
			w.fetched = next.logFiles[b]
		}
	}
	next.edits, err = fixindex.NextEdits(stream, gitChanges(guarded))
	return next, err
}

func (w *walk) judgeCommit(ctx context.Context, commit *git.Commit, ready contents) error {
	message := gate.ParseMessage(commit.Message)
	v, err := w.judge(ctx, source{
		known: gate.Commit{Message: message, Author: gate.Author{Name: commit.Name, Email: commit.Email}, Earlier: w.judged},
		id:    commit.ID, parents: commit.Parents, changes: commit.Changes, ready: ready,
		untracked: func() (entry.Log, bool, error) { return w.repo.Private.logAt(commit.Time), false, nil },
	})
	if err != nil {
		return err
	}
	w.report.add(commit.ID, message.Subject, v)
	w.judged = append(w.judged, gate.Stored{ID: commit.ID, Message: commit.Message})
	for _, parent := range commit.Parents {
		w.children[parent]--
		if w.children[parent] == 0 {
			delete(w.states, parent)
		}
	}
	return nil
}

// judgeTitle warns if a squash under the pull request's title would be refused.
func (w *walk) judgeTitle(title string) {
	if title == "" {
		return
	}
	tip := w.commits[len(w.commits)-1]
	last := w.states[tip.ID]
	if !last.adopted {
		last.log = w.repo.Private.logAt(tip.Time)
	}
	c := &gate.Commit{
		Message: gate.ParseMessage(title), Author: gate.Author{Name: tip.Name, Email: tip.Email},
		Log: last.log, Parents: []gate.Parent{{Log: last.log}}, ExpectsLog: last.adopted, Unversioned: true,
	}
	for _, commit := range w.commits {
		c.Changes = append(c.Changes, gateChanges(commit.Changes)...)
	}
	if v := gate.Judge(c, w.policy); !v.OK() {
		reason, _, _ := strings.Cut(v.Refusal.Message, "\n")
		w.report.warn("if this is squashed under its title, that commit will be refused: "+reason,
			"put the marker or the type in the pull request's title")
	}
}
