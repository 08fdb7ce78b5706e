package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

// Message judges a message file alone: the change is taken for code, and the log is the one on disk.
func Message(ctx context.Context, p *project.Project, file string) (gate.Verdict, error) {
	c := &gate.Commit{Author: author(), Code: true, Provisional: true}
	var err error
	if c.Message, err = readMessage(ctx, p, file, gate.Unknown); err != nil {
		return gate.Verdict{}, err
	}
	if c.Log, err = errorlog.LoadChecked(p); err != nil {
		return gate.Verdict{}, err
	}
	c.Before = []entry.Log{c.Log}
	return gate.Judge(c, gate.NewPolicy(p.Config)), nil
}

// author is who git says is committing. It tells its hooks, even under --author.
func author() gate.Author {
	return gate.Author{Name: os.Getenv("GIT_AUTHOR_NAME"), Email: os.Getenv("GIT_AUTHOR_EMAIL")}
}

// Staged judges the commit that git is making, for the commit-msg hook.
func Staged(ctx context.Context, p *project.Project, messageFile string, progress Progress) (gate.Verdict, error) {
	c := &gate.Commit{Author: author(), Provisional: true}
	var (
		group   errgroup.Group
		changes []git.Change
		staged  []*entry.File
	)
	main := sync.OnceValue(func() diskFile { return readDisk(p, p.Config.Log.File) })
	group.Go(func() (err error) {
		changes, err = p.Git.Staged(ctx)
		for _, b := range written(p.Config.Log, changes) {
			if b.Path == p.Config.Log.File {
				staged = append(staged, main().as(b.ID))
			} else {
				staged = append(staged, readDisk(p, b.Path).as(b.ID))
			}
		}
		return err
	})
	group.Go(func() (err error) {
		c.Message, err = readMessage(ctx, p, messageFile, gate.Editor)
		return err
	})
	s, closeSession, err := openSession(ctx, p, progress)
	if err != nil {
		return gate.Verdict{}, err
	}
	defer closeSession()
	go main()
	s.logs.like = func() *entry.File { return main().file }
	head, err := s.readParents(c)
	if groupErr := group.Wait(); err != nil || groupErr != nil {
		return gate.Verdict{}, cmp.Or(groupErr, err)
	}

	for i, b := range written(p.Config.Log, changes) {
		if staged[i] == nil {
			blobs, err := s.objects.Read(entry.MaxLog, b.ID)
			if err == nil {
				staged[i], err = parse(b.Path, blobs[0], main().file)
			}
			if err != nil {
				return gate.Verdict{}, err
			}
		}
	}
	c.Log, c.Code = after(c.Before[0], p.Config.Log, changes, staged), s.hasCode(changes)
	if len(c.Log)+len(c.Before[0]) == 0 && c.Code {
		if adopted, err := untrackedLog(ctx, p, c); err != nil || !adopted {
			return gate.Verdict{Exemptions: []string{"there is no log"}}, err
		}
	}
	if c.Code && !c.Merge {
		if err := s.findRelapses(ctx, c, head, changes, s.read); err != nil {
			return gate.Verdict{}, err
		}
	}
	v := gate.Judge(c, s.policy)
	if v.OK() && c.Code {
		v.Notes = append(v.Notes, s.blindSpots()...)
	}
	explainUnstaged(p, c, s.policy, v.Refusal)
	return v, nil
}

func openSession(ctx context.Context, p *project.Project, progress Progress) (*session, func(), error) {
	common, err := p.CommonDir()
	if err != nil {
		return nil, nil, err
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, nil, err
	}
	s := newSession(p.Git, common, objects, gate.NewPolicy(p.Config), progress)
	return s, func() { s.fixes.Close(); objects.Close() }, nil
}

// readParents fills in the logs of HEAD and of what is being merged. Before the
// first commit, the head that it returns has no id.
func (s *session) readParents(c *gate.Commit) (*git.Commit, error) {
	parents, err := s.objects.Read(gate.MaxMessage, "HEAD", "MERGE_HEAD")
	if err != nil {
		return nil, err
	}
	c.Before = []entry.Log{nil}
	if parents[0].ID != "" {
		c.Before[0], err = s.logs.at(parents[0].ID)
	}
	if c.Merge = parents[1].ID != ""; c.Merge && err == nil {
		var theirs entry.Log
		theirs, err = s.logs.at(parents[1].ID)
		c.Before = append(c.Before, theirs)
	}
	return parents[0].Commit(), err
}

// findRelapses fills in what rule 6 needs of a change on top of head.
func (s *session) findRelapses(ctx context.Context, c *gate.Commit, head *git.Commit, changes []git.Change, read func([]git.Change) ([]gate.Edit, error)) (err error) {
	if c.Edits, err = read(s.forbidden(c.Log, changes)); err != nil || head.ID == "" || !s.guards() {
		return err
	}
	if err := s.fixes.ExtendTo(ctx, s.objects, head); errors.Is(err, fixindex.ErrUnfetched) {
		s.offline = true // which must not stop all work; a range does fail
	} else if err != nil {
		return err
	}
	edits, err := read(s.guarded(changes))
	if err != nil {
		return err
	}
	c.Undone, err = s.undone(ctx, head.ID, edits, c.Log)
	return err
}

// untrackedLog handles a commit with no log in it. An ignored log is read from
// disk. With no log and no settings anywhere, this is a branch from before errlog.
func untrackedLog(ctx context.Context, p *project.Project, c *gate.Commit) (adopted bool, err error) {
	log, err := errorlog.Load(p)
	if errors.Is(err, errorlog.ErrNoLog) {
		return errorlog.Expected(p), nil
	} else if err != nil {
		return false, err
	}
	ignored, err := p.Git.Ignores(ctx, log[0].Path)
	if ignored {
		c.Log, c.Before, c.Unversioned = log, []entry.Log{log}, true
	}
	return true, err
}

// explainUnstaged rewords a refusal that the log on disk would not get.
func explainUnstaged(p *project.Project, c *gate.Commit, policy *gate.Policy, refusal *gate.Problem) {
	if refusal == nil || (refusal.Rule != gate.RuleUnlogged && refusal.Rule != gate.RuleMarker) {
		return
	}
	disk, err := errorlog.Load(p)
	if err != nil {
		return
	}
	v := gate.Judge(&gate.Commit{Message: c.Message, Code: true, Log: disk, Before: append(slices.Clone(c.Before), disk)}, policy)
	if !v.OK() || len(v.Entries) == 0 {
		return
	}
	e := v.Entries[0]
	refusal.File, refusal.Line = e.File.Path, e.Line
	refusal.Message = fmt.Sprintf("%q is logged in %s, but that is not staged\nhint: git add %s, then commit again",
		text.Clip(text.Line(e.Area), 120), e.File.Path, text.ShellQuote(e.File.Path))
	// Git gives a commit of named paths an index of its own, which has none of what was staged.
	if strings.HasPrefix(filepath.Base(os.Getenv("GIT_INDEX_FILE")), "next-index-") {
		refusal.Message = fmt.Sprintf("%q is logged in %s, but this commit takes only the paths that it names\nhint: git add %s, and name it in the commit too",
			text.Clip(text.Line(e.Area), 120), e.File.Path, text.ShellQuote(e.File.Path))
	}
	if target, err := p.Files.Resolve(e.File.Path); err == nil && target != p.Files.Path(e.File.Path) {
		refusal.Message = fmt.Sprintf("%s is a link, and git stores only the link\nhint: set log.file in %s to the file itself", e.File.Path, config.File)
	}
}
