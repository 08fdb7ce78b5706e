// Package recall brings back the records that matter now: those about the
// files in hand, and the entries whose error a failure shows again.
package recall

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// Item is a record with its files as they are named today.
type Item struct {
	record.Record
	// Stale is set when the record names files and all of them are gone.
	Stale bool `json:"stale"`
}

// Memory is a project's records, open for questions.
type Memory struct {
	// Hurried takes the links from entries to their fix commits as they were last cached.
	Hurried bool
	// Progress, if set, is told how the reading of fix commits goes.
	Progress func(done, total int)

	p       *project.Project
	records *record.Set
	renames func() renames
	view    *fixindex.View  // nil until history opens it
	onDisk  map[string]bool // what exists has found
	// outcomes is addOutcomes, for the records that are about to be shown.
	outcomes func([]hit)
}

// Open loads a project's records. The caller closes the Memory.
func Open(ctx context.Context, p *project.Project) *Memory {
	m := &Memory{p: p, records: record.Open(p), renames: sync.OnceValue(func() renames { return loadRenames(ctx, p) })}
	m.outcomes = func(hits []hit) { m.addOutcomes(ctx, hits) }
	return m
}

// Close releases the records.
func (m *Memory) Close() {
	m.records.Close()
	if m.view != nil {
		m.view.Close()
	}
}

// Warnings name the files and lines that could not be read.
func (m *Memory) Warnings() []string { return m.records.Warnings }

// Warm brings what is cached about the history up to date, for Hurried questions to come.
func (m *Memory) Warm(ctx context.Context) {
	if m.records.Len() > 0 {
		m.renames()
		m.history(ctx, fixindex.Logged)
	}
}

// item follows a record's files through renames, and sees whether any is left.
func (m *Memory) item(r record.Record) Item {
	if r.Project != "" {
		return Item{Record: r} // its files are not here
	}
	it := Item{Record: r, Stale: len(r.Files) > 0}
	it.Files = slices.Clone(r.Files)
	for i, pattern := range r.Files {
		fixed := fixedPart(pathmatch.Normal(pattern))
		if m.exists(fixed) {
			it.Stale = false
		} else if now := m.renames().follow(fixed, m.exists); now != "" {
			it.Stale = false
			it.Files[i] = now + strings.TrimPrefix(pathmatch.Normal(pattern), fixed)
		}
	}
	return it
}

// fixedPart is a plain path itself, or the folders before a pattern's first wildcard.
func fixedPart(pattern string) string {
	if at := strings.IndexAny(pattern, "*?"); at >= 0 {
		folder, _ := path.Split(pattern[:at])
		return strings.TrimSuffix(folder, "/")
	}
	return pattern
}

func (m *Memory) exists(name string) bool {
	if m.onDisk == nil {
		m.onDisk = map[string]bool{}
	}
	exists, known := m.onDisk[name]
	if !known {
		_, err := os.Lstat(m.p.Files.Path(name))
		exists = err == nil
		m.onDisk[name] = exists
	}
	return exists
}
