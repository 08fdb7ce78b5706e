package check

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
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
	src.untracked = func() (entry.Log, bool, error) { return untrackedLog(ctx, p) }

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
	s.logs.Like = func() *entry.File { return main().file }
	src.head, src.parents, err = s.readHead()
	if err == nil && len(src.parents) > 0 {
		_, err = s.stateOf(src.parents[0])
	}
	if err := cmp.Or(group.Wait(), err); err != nil {
		return gate.Verdict{}, err
	}
	return s.judge(ctx, src)
}

// readHead finds HEAD and the parents of the next commit. Before the first commit, HEAD has no id.
func (s *session) readHead() (head *git.Commit, parents []string, err error) {
	found, err := s.objects.Read(gate.MaxMessage, "HEAD", "MERGE_HEAD")
	if err != nil {
		return nil, nil, err
	}
	for _, parent := range found {
		if parent.ID != "" {
			parents = append(parents, parent.ID)
		}
	}
	return found[0].Commit(), parents, nil
}

// untrackedLog is for a commit with no log in it. An ignored log is read from
// disk. With no log and no settings anywhere, this is a branch from before errlog.
func untrackedLog(ctx context.Context, p *project.Project) (_ entry.Log, expected bool, _ error) {
	log, err := errorlog.Load(p)
	if errors.Is(err, errorlog.ErrNoLog) {
		return nil, errorlog.Expected(p), nil
	} else if err != nil {
		return nil, false, err
	}
	ignored, err := p.Git.Ignores(ctx, log[0].Path)
	if !ignored {
		return nil, true, err
	}
	return log, true, nil
}
