package fixindex

// This file finds the versions of the log in history, under its former names too.

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sort"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

// namedLog is the log under one of the names that it has had.
type namedLog struct {
	gate.LogSettings
	reader *gitlog.Reader
}

func (x *Index) addLog(names gate.LogSettings) {
	x.logs = append(x.logs, namedLog{names, gitlog.NewReader(x.objects, names, x.folder)})
}

// inLog reports whether a path is one of the log's files, or was.
func (x *Index) inLog(path string) bool {
	return slices.ContainsFunc(x.logs, func(log namedLog) bool { return log.Holds(path) })
}

// logChanges lists the commits that change the log. One of them may make an entry FIXED with no word in its message.
func (x *Index) logChanges(ctx context.Context, revs []string, commits []*git.Commit) (map[string]bool, error) {
	if len(commits) == 0 || x.treeless(ctx) {
		return nil, nil // each commit would be a request to the remote
	}
	start, err := x.beforeLog(commits)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, log := range x.logs {
		paths = append(paths, log.File, log.Dir())
	}
	ids, err := x.repo.Changing(ctx, append(slices.Clip(revs), start...), paths...)
	if err != nil {
		return nil, err
	}
	// If the log was renamed, that is the oldest change, or else the commit that is being made.
	earlier := commits[len(commits)-1].ID
	if len(ids) > 0 {
		earlier = ids[len(ids)-1] + "^"
	}
	renamed, err := x.addFormerLog(earlier)
	if renamed {
		return x.logChanges(ctx, revs, commits)
	}
	changes := make(map[string]bool, len(ids))
	for _, id := range ids {
		changes[id] = true
	}
	return changes, err
}

// logChangeOf is logChanges for one commit with one parent, and starts no process.
func (x *Index) logChangeOf(c *git.Commit) (map[string]bool, error) {
	ids, err := x.logIDs([]string{c.ID, c.Parent()})
	if err != nil {
		return nil, err
	}
	renamed := false
	if ids[1] == (logID{}) {
		renamed, err = x.addFormerLog(c.Parent())
	}
	if renamed {
		return x.logChangeOf(c)
	}
	return map[string]bool{c.ID: ids[0] != ids[1]}, err
}

// addFormerLog reports whether a commit has its log under a name that is not known yet, and adds that name.
func (x *Index) addFormerLog(commit string) (bool, error) {
	ids, err := x.logIDs([]string{commit})
	if err != nil || ids[0] != (logID{}) {
		return false, err
	}
	found, err := x.objects.Read(config.MaxSize, commit+":"+gate.SettingsFile)
	if err != nil || found[0].ID == "" && x.policy.Log.File == gate.DefaultSettings().Log.File {
		return false, err
	}
	settings, broken := project.ParseConfig(found[0].Data)
	if broken != nil || x.inLog(settings.Log.File) {
		return false, nil //nolint:nilerr // settings that cannot be read name no other log
	}
	x.addLog(settings.Log)
	// A file of that name may be something else, which is why the log has another.
	if x.logs[len(x.logs)-1].reader.Old(commit).Len() == 0 {
		x.logs = x.logs[:len(x.logs)-1]
		return false, nil
	}
	return true, nil
}

// beforeLog gives a revision that leaves out the commits from before the log first changed, which in a long
// history are most. It finds that commit by bisecting the main line, as a log does not return to how it began.
func (x *Index) beforeLog(commits []*git.Commit) (revs []string, err error) {
	if len(commits) < manyFixes {
		return nil, nil
	}
	var line []string // oldest first
	for i, want := len(commits)-1, commits[len(commits)-1].ID; i >= 0; i-- {
		if commits[i].ID == want {
			line, want = append(line, want), commits[i].Parent()
		}
	}
	slices.Reverse(line)
	changed := sort.Search(len(line), func(i int) bool {
		ids, readErr := x.logIDs([]string{line[0], line[i]})
		err = cmp.Or(err, readErr)
		return err != nil || ids[0] != ids[1]
	})
	// The first of the line may have changed the log itself, unless it is a root.
	if first := commits[slices.IndexFunc(commits, func(c *git.Commit) bool { return c.ID == line[0] })]; err != nil || len(first.Parents) > 0 {
		return nil, err
	}
	return []string{"^" + line[changed-1]}, nil
}

// logID stands for one version of the log: the ids of its main file and of its folder. It is zero where there is no log.
type logID struct {
	main, folder string
	name         int // its place in Index.logs
}

// logIDs reads the trees that hold the log, and not the log itself.
func (x *Index) logIDs(commits []string) ([]logID, error) {
	ids := make([]logID, len(commits))
	for name, log := range x.logs {
		folder, base := path.Split(log.File)
		trees := make([]string, len(commits))
		for i, id := range commits {
			trees[i] = id + ":" + folder
		}
		x.objects.Ask(trees...)
		for i := range ids {
			tree, err := x.objects.Next(maxTree)
			if err != nil {
				return nil, err
			}
			id := logID{tree.Child(base), tree.Child(path.Base(log.Dir())), name}
			if ids[i] == (logID{}) && id.main+id.folder != "" {
				ids[i] = id
			}
		}
	}
	return ids, nil
}

func (x *Index) logAt(commit string, id logID) entry.Log { return x.logs[id.name].reader.Old(commit) }
