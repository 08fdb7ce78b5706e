package check

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/journal"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// Message judges a message file alone, against the log on disk.
func Message(ctx context.Context, p *project.Project, file string) (gate.Verdict, error) {
	message, err := readMessage(ctx, p, file, gate.Unknown)
	if err != nil {
		return gate.Verdict{}, err
	}
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return gate.Verdict{}, err
	}
	c := &gate.Commit{Stage: gate.MessageOnly, Message: message, Author: author(), Log: log, Parents: []gate.Parent{{Log: log}}}
	return gate.Judge(c, p.Config.Policy()), nil
}

// author is who git says is committing. It tells its hooks, even under --author.
func author() gate.Author {
	return gate.Author{Name: os.Getenv("GIT_AUTHOR_NAME"), Email: os.Getenv("GIT_AUTHOR_EMAIL")}
}

// Staged judges the commit that git is making, for the commit-msg hook.
func Staged(ctx context.Context, p *project.Project, messageFile string, progress Progress) (gate.Verdict, error) {
	src := source{known: gate.Commit{Stage: gate.Staged, Author: author()}}
	src.untracked = func() (*Private, error) { return untrackedLog(ctx, p) }

	// The index, the message, the log on disk and HEAD's log are read side by side.
	main := sync.OnceValue(func() diskFile { return readDisk(p, p.Config.Log.File) })
	var group errgroup.Group
	group.Go(func() (err error) {
		src.changes, err = p.Git.Staged(ctx)
		src.ready.logFiles = sameOnDisk(p, gitlog.Written(p.Config.Log, src.changes), main)
		return err
	})
	group.Go(func() (err error) {
		src.known.Message, err = readMessage(ctx, p, messageFile, gate.Editor)
		return err
	})
	s, err := openSession(ctx, p, progress)
	if err != nil {
		return gate.Verdict{}, err
	}
	defer s.close()
	go main()
	s.like = func() *entry.File { return main().file }
	src.head, src.parents, err = s.readHead()
	if err == nil && len(src.parents) > 0 {
		_, err = s.stateOf(src.parents[0])
	}
	if err := cmp.Or(group.Wait(), err); err != nil {
		return gate.Verdict{}, err
	}
	v, err := s.judgeOrAmend(ctx, src)
	if err == nil {
		note(p, cmp.Or(src.head.ID, journal.Root), v)
	}
	return v, err
}

// note tells the journal of a refusal, and of how the next try on the same parent got through.
func note(p *project.Project, parent string, v gate.Verdict) {
	if !v.OK() {
		journal.Add(p, journal.Event{Kind: journal.Stopped, Rule: string(v.Refusal.Rule), ID: parent})
		return
	}
	journal.Accepted(p, parent, func(rule string) bool {
		if rule == string(gate.RuleMarker) || rule == string(gate.RuleUnlogged) {
			return len(v.Entries) == 0
		}
		// In the commit hook, every flag is for something given up.
		return len(v.Flags) > 0 || slices.ContainsFunc(v.Exemptions, func(why string) bool {
			return strings.HasPrefix(why, "No-Test") || strings.HasSuffix(why, "on purpose")
		})
	})
}

// judgeOrAmend judges the index as a new commit, and if need be as an amend of HEAD.
func (s *session) judgeOrAmend(ctx context.Context, src source) (gate.Verdict, error) {
	v, err := s.judgeStaged(ctx, src)
	if err != nil || v.Text("") == "" || len(src.parents) != 1 || !isAmend(src.head, src.known.Message) {
		return v, err
	}
	// What there is to say may come only from taking an amend for a new commit on top of HEAD.
	src.parents = src.head.Parents
	if src.changes, err = s.repo.StagedSince(ctx, src.head.Parent()); err != nil {
		return v, err
	}
	return s.judgeStaged(ctx, src)
}

// judgeStaged adds how the index differs from each side of a merge.
func (s *session) judgeStaged(ctx context.Context, src source) (gate.Verdict, error) {
	s.bases = src.parents
	for _, parent := range src.parents[min(1, len(src.parents)):] {
		changes, err := s.repo.StagedSince(ctx, parent)
		if err != nil {
			return gate.Verdict{}, err
		}
		src.merged = append(src.merged, changes)
	}
	return s.judge(ctx, src)
}

// readHead finds HEAD and the parents of the next commit. Before the first commit, HEAD has no id.
func (s *session) readHead() (head *git.Commit, parents []string, err error) {
	found, err := s.objects.Read(gate.MaxMessage, "HEAD")
	if err != nil {
		return nil, nil, err
	}
	// Asked for MERGE_HEAD, git gives only the first of an octopus merge's heads.
	dir, _ := s.repo.Folders()
	merged, err := safefile.Dir(dir).Read("MERGE_HEAD", 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	return found[0].Commit(), strings.Fields(found[0].ID + " " + string(merged)), nil
}

// untrackedPolicy is for a commit with no settings file. One on disk counts only if git
// ignores it: otherwise a file that nobody else will see could switch the rules off.
func untrackedPolicy(ctx context.Context, p *project.Project) (*gate.Policy, error) {
	c := p.Config
	defaults := gate.DefaultSettings().Gate
	if reflect.DeepEqual(c.Gate, defaults) {
		return c.Policy(), nil
	}
	ignored, err := p.Git.Ignores(ctx, gate.SettingsFile)
	if !ignored {
		c.Gate = defaults
	}
	return c.Policy(), err
}

// untrackedLog is for a commit with no log in it. An ignored log is read from
// disk. With no log and no settings anywhere, this is a branch from before errlog.
func untrackedLog(ctx context.Context, p *project.Project) (*Private, error) {
	log, err := errorlog.Load(p)
	switch {
	case errors.Is(err, errorlog.ErrNoLog) && errorlog.Expected(p):
		return &Private{Config: p.Config}, nil
	case errors.Is(err, errorlog.ErrNoLog):
		return nil, nil
	case err != nil:
		return nil, err
	}
	ignored, err := p.Git.Ignores(ctx, log[0].Path)
	if !ignored {
		log = nil
	}
	return &Private{Log: log, Config: p.Config}, err
}
