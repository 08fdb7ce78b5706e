package recall

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const (
	renamesFile = "renames.json"
	maxCache    = 64 << 20

	// An agent waits for the first reading of a long history.
	maxCommits = 20_000
	maxWait    = 3 * time.Second
)

// renames are a repository's renames, newest first.
type renames []git.Rename

// former returns the names that a file had before.
func (rs renames) former(name string) []string {
	names := []string{name}
	for _, r := range rs {
		if slices.Contains(names, r.To) && !slices.Contains(names, r.From) {
			names = append(names, r.From)
		}
	}
	return names[1:]
}

// follow returns where a file or a folder went, or "" if it is gone.
func (rs renames) follow(name string, exists func(string) bool) string {
	for _, r := range slices.Backward(rs) {
		inside, ok := strings.CutPrefix(r.From, name)
		if !ok || inside != "" && inside[0] != '/' {
			continue
		}
		if to, ok := strings.CutSuffix(r.To, inside); ok {
			if name = to; exists(name) {
				return name
			}
		}
	}
	return ""
}

// knownRenames is the cache: what git said when its files had this stamp.
type knownRenames struct {
	Stamp             uint64
	Head              string
	Staged, Committed renames
}

// loadRenames starts git only when HEAD or the index has changed, and then
// reads only the new commits. Records are still found by their own paths
// where git cannot answer, as before the first commit.
func loadRenames(ctx context.Context, p *project.Project) renames {
	if !p.InGit {
		return nil
	}
	var known knownRenames
	if data, err := p.Files.Read(project.CacheDir+"/"+renamesFile, maxCache); err != nil || json.Unmarshal(data, &known) != nil {
		known = knownRenames{}
	}
	if stamp := gitStamp(p); stamp == 0 || stamp != known.Stamp {
		known.update(ctx, p.Git)
		known.Stamp = stamp
		if cache, err := p.Cache(); err == nil {
			data, _ := json.Marshal(known)     // strings always encode
			_ = cache.Cache(renamesFile, data) // without it, the next run only takes longer
		}
	}
	return slices.Concat(known.Staged, known.Committed)
}

func (k *knownRenames) update(ctx context.Context, repo git.Repo) {
	deadline := time.Now().Add(maxWait)
	head, err := repo.Line(ctx, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return
	}
	k.Staged, _ = repo.StagedRenames(ctx, head, deadline)
	if head == k.Head {
		return
	}
	// A partial clone stops at the first content it lacks; what came before holds.
	found, _ := repo.Renames(ctx, k.Head, head, maxCommits, deadline)
	seen := map[git.Rename]bool{}
	k.Head, k.Committed = head, slices.DeleteFunc(slices.Concat(found, k.Committed), func(r git.Rename) bool {
		again := seen[r]
		seen[r] = true
		return again
	})
}

// gitStamp changes whenever HEAD moves or the index is written, and is zero when that cannot be told.
func gitStamp(p *project.Project) uint64 {
	dir, _ := p.Git.Folders()
	var sum uint64
	for _, name := range []string{"HEAD", "index", "logs/HEAD"} {
		stamp := cache.StampOf(safefile.Dir(dir), name)
		if stamp.Key != 0 && !stamp.Reliable {
			return 0
		}
		sum += stamp.Key
	}
	return sum
}

// Follower returns a function that gives a path or a pattern as it is named today, and says whether it is gone.
func Follower(ctx context.Context, p *project.Project) func(file string) (now string, gone bool) {
	m := &Memory{p: p, renames: sync.OnceValue(func() renames { return loadRenames(ctx, p) })}
	known := map[string]Item{}
	return func(file string) (string, bool) {
		it, ok := known[file]
		if !ok {
			it = m.item(record.Record{Files: []string{file}})
			known[file] = it
		}
		return it.Files[0], it.Stale
	}
}
