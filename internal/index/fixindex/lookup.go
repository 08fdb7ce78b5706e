package fixindex

// This file answers questions about the links.

import (
	"cmp"
	"context"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/undo"
)

// find lists the links, on any branch, that have one of the keys, oldest first.
func (x *Index) find(ctx context.Context, keys []uint64) (links []*link, err error) {
	links, err = x.old.appendFound(nil, keys)
	if err == nil {
		links, err = x.new.appendFound(links, keys)
	}
	if err == nil && x.lazy != nil {
		var postponed []*link
		postponed, err = x.findLazily(ctx, keys)
		links = append(links, postponed...)
	}
	return latest(links), err
}

// findHeads is find for the heads of links, and adds the renames of their entries.
func (x *Index) findHeads(keys []uint64) ([]*link, error) {
	var links []*link
	seen := map[*link]bool{}
	old, recent := x.old.heads(), x.new.heads()
	for len(keys) > 0 {
		found, err := old.appendFound(nil, keys)
		if err == nil {
			found, err = recent.appendFound(found, keys)
		}
		if err != nil {
			return nil, err
		}
		keys = nil
		for _, l := range found {
			if !seen[l] {
				seen[l] = true
				links, keys = append(links, l), append(keys, l.renameKeys()...)
			}
		}
	}
	return links, nil
}

// ask runs a look-up, on a mended cache if need be.
func (x *Index) ask(ctx context.Context, lookUp func() ([]*link, error)) ([]*gate.Link, error) {
	var links []*link
	err := x.mended(ctx, func() (err error) {
		links, err = lookUp()
		return err
	})
	return plain(links), err
}

func plain(links []*link) []*gate.Link {
	list := make([]*gate.Link, len(links))
	for i, l := range links {
		list[i] = &l.Link
	}
	return list
}

// Find lists the links, on any branch, that are filed under one of the lines.
func (x *Index) Find(ctx context.Context, lines []undo.Key) ([]*gate.Link, error) {
	keys := make([]uint64, len(lines))
	for i, line := range lines {
		keys[i] = uint64(line)
	}
	return x.ask(ctx, func() ([]*link, error) { return x.find(ctx, keys) })
}

// Touching lists the links, on any branch, that changed one of the files.
func (x *Index) Touching(ctx context.Context, paths []string) ([]*gate.Link, error) {
	return x.ask(ctx, func() ([]*link, error) { return x.find(ctx, fileKeys(paths)) })
}

func fileKeys(paths []string) []uint64 {
	keys := make([]uint64, len(paths))
	for i, path := range paths {
		keys[i] = fileKey(path)
	}
	return keys
}

// Related lists all that a gate.History needs to judge some links and entries: those of the links that
// a commit reaches, the other links that name the same entries, and the reverts of any, oldest first.
func (x *Index) Related(ctx context.Context, commit string, log entry.Log, links []*gate.Link, entries []*entry.Entry) ([]*gate.Link, error) {
	return x.ask(ctx, func() ([]*link, error) {
		var keys []uint64
		for _, l := range links {
			keys = append(keys, commitKey(l.Commit))
		}
		found, err := x.withReverts(ctx, commit, keys)
		if err == nil && x.lazy != nil && namesAnother(found, log) {
			err = x.bindAll()
			if err == nil {
				found, err = x.withReverts(ctx, commit, keys)
			}
		}
		if err != nil {
			return nil, err
		}
		if len(log) == 0 && len(entries) == 0 {
			return found, nil // with no entries, no other link can matter
		}
		// Most indexes have no unbound marker, and an entry has dozens of keys for them.
		older, oldErr := x.old.Find(nil, markersKey())
		recent, newErr := x.new.Find(nil, markersKey())
		if err := cmp.Or(oldErr, newErr); err != nil {
			return nil, err
		}
		unbound := len(older)+len(recent) > 0 || x.lazy != nil
		if len(found) > 0 {
			entries = append(gate.NewHistory(plain(found), log).Entries(), entries...)
		}
		for _, e := range entries {
			keys = appendEntryKeys(keys, e)
			if unbound {
				keys = append(appendMarkerKeys(keys, e.Area), nameKey(e.ID()))
			}
		}
		for _, l := range found {
			for _, ref := range l.Entries {
				keys = appendMarkerKeys(keys, ref.Area) // what the entry was called then
			}
		}
		return x.withReverts(ctx, commit, keys)
	})
}

// withReverts finds the links that a commit reaches, with their reverts, what those revert, and the renames of their entries.
func (x *Index) withReverts(ctx context.Context, commit string, keys []uint64) ([]*link, error) {
	var all []*link
	asked := map[uint64]bool{}
	for len(keys) > 0 {
		found, err := x.find(ctx, keys)
		if err == nil {
			found, err = x.reachedBy(commit, found)
		}
		if err != nil {
			return nil, err
		}
		all, keys = append(all, found...), nil
		next := func(k uint64) {
			if !asked[k] {
				asked[k] = true
				keys = append(keys, k)
			}
		}
		for _, l := range found {
			next(revertOfKey(l.Commit))
			for _, k := range l.renameKeys() {
				next(k)
			}
			for _, r := range l.Renames {
				if r.To.Area != "" {
					next(nameKey(entry.Key(r.Area))) // the links under its former name
				}
			}
			if l.Reverts != "" {
				next(commitKey(l.Reverts))
			}
			for i := 0; i < len(l.Fix) && !l.Revert; i++ {
				next(revertKey(l.Fix[i].Path)) // a revert of a rebased commit names another id
			}
		}
	}
	all = latest(all)
	if x.lazy == nil {
		return all, nil
	}
	unbound := slices.DeleteFunc(slices.Clone(all), func(l *link) bool { return !l.unbound })
	err := x.bind(unbound)
	x.lazy.file(unbound)
	return all, err
}

// reachedBy keeps the links that are a commit or its ancestors.
func (x *Index) reachedBy(commit string, links []*link) ([]*link, error) {
	if len(links) == 0 {
		return nil, nil
	}
	if err := x.loadGraph(); err != nil {
		return nil, err
	}
	if x.reachedFrom != commit {
		x.reachedFrom, x.reached = commit, x.graph.reached(commit)
	}
	return slices.DeleteFunc(links, func(l *link) bool { return l.position >= len(x.reached) || !x.reached[l.position] }), nil
}
