package report

// This file finds what has become of each fix's lines, and which commit took them out.

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sort"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

const (
	// undoersFile caches the commit that undid each fix, which takes a search of the history to find.
	undoersFile = "undone.json"
	maxUndoers  = 16 << 20
)

// fate is a fix's state in HEAD. by is the commit that undid it.
type fate struct {
	state undo.State
	by    *git.Commit
}

// tracer reads the files of fixes as any commit had them.
type tracer struct {
	history
	objects *git.Objects
	follow  func(string) (string, bool)
	err     error // the first read that failed
}

func fatesOf(ctx context.Context, p *project.Project, h history, fixes []gate.Fix, follow func(string) (string, bool)) (map[string]fate, error) {
	if len(fixes) == 0 || len(h.commits) == 0 {
		return nil, nil
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	t := &tracer{history: h, objects: objects, follow: follow}
	var undoers map[string]string
	data, _ := p.Files.Read(project.CacheDir+"/"+undoersFile, maxUndoers)
	_ = json.Unmarshal(data, &undoers) // what is missing is found again

	fates, found := map[string]fate{}, map[string]string{}
	head := t.filesAt(0)
	for _, f := range fixes {
		if len(f.Fix) == 0 || f.TakenOut != nil {
			continue
		}
		now := fate{state: head.StateOf(f.Fix)}
		if fixed, known := h.at[f.Commit]; known && now.state == undo.Undone {
			by, cached := h.at[undoers[f.Commit]]
			if !cached {
				by = t.undoer(f.Fix, h.descendants(fixed), 0)
			}
			found[f.Commit] = h.commits[by].ID
			now.by = h.commits[by]
			if by == fixed { // it reads as undone even in its own commit, so its lines say nothing
				now = fate{}
			}
		}
		fates[f.Commit] = now
	}
	if t.err != nil {
		return nil, fmt.Errorf("reading the files of fixes: %w", t.err)
	}
	if fresh, _ := json.Marshal(found); len(found) > 0 && !slices.Equal(fresh, data) {
		if cache, err := p.Cache(); err == nil {
			_ = cache.Cache(undoersFile, fresh) // without it, the next run only takes longer
		}
	}
	return fates, nil
}

// filesAt gives a commit's files, each under the name that a fix knew or else under today's.
func (t *tracer) filesAt(commit int) *undo.Files {
	return undo.NewFiles(func(path string) string {
		now, _ := t.follow(path)
		for _, name := range slices.Compact([]string{path, now}) {
			blobs, err := t.objects.Read(undo.MaxFile, t.commits[commit].ID+":"+name)
			if t.err = cmp.Or(t.err, err); err == nil && blobs[0].ID != "" {
				source, _ := fixindex.Source(blobs[0].Data)
				return source
			}
		}
		return ""
	})
}

// undoer bisects the way from a fix to a commit that lacks it. after marks the fix and its descendants.
func (t *tracer) undoer(fix undo.Fix, after []bool, tip int) int {
	undone := func(commit int) bool { return t.filesAt(commit).StateOf(fix) == undo.Undone }
	way := []int{tip}
	for {
		parents := t.parents[way[len(way)-1]]
		next := slices.IndexFunc(parents, func(parent int) bool { return after[parent] })
		if next < 0 {
			break
		}
		way = append(way, parents[next])
	}
	last := sort.Search(len(way), func(i int) bool { return i > 0 && !undone(way[i]) }) - 1
	// A merge may only have brought in the commit that did it.
	for _, parent := range t.parents[way[last]] {
		if after[parent] && undone(parent) {
			return t.undoer(fix, after, parent)
		}
	}
	return way[last]
}
