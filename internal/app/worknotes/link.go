package worknotes

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	mostLinks = 20
	// lookBack is how many commits are searched for a note's link.
	lookBack = 1000
	// freshFor is how long a note that is not staged waits for a commit. Without
	// it, a log that git ignores would pin its whole past on the next commit.
	freshFor = 7 * 24 * time.Hour

	// deferredFile lies beside the message, in the worktree's own git folder.
	deferredFile = "ERRLOG_LINKS"
)

// Commit is what git tells the prepare-commit-msg hook.
type Commit struct {
	MessageFile string // an absolute path
	Source      string // message, template, merge, squash, commit or nothing
	Editor      bool   // the user has yet to edit the message
}

// deferred is what PrepareLinks leaves for FinishLinks.
type deferred struct {
	IDs      []string
	Template string
}

// PrepareLinks adds a trailer to the message for each note that no commit links to yet.
//
// Git would take a trailer in the editor for a message, and leaving the editor
// empty would no longer abort the commit. So that case is left to FinishLinks.
func PrepareLinks(ctx context.Context, p *project.Project, c Commit) error {
	file := openMessage(c.MessageFile)
	if _, err := file.takeDeferred(); err != nil { // from a commit that was aborted
		return err
	}
	untouched := !c.Editor && (c.Source == "" || c.Source == "template")
	if untouched || c.Source == "merge" || c.Source == "squash" {
		return nil
	}
	ids, err := unlinked(ctx, p)
	if err != nil || len(ids) == 0 {
		return err
	}
	// New notes are not about a commit that git is making out of others. They wait for the next.
	if operation, err := p.Git.Underway(ctx); err != nil || operation != "" {
		return err
	}
	raw, err := file.read()
	if err != nil || c.Source == "message" && strings.Contains(raw, "\nThis reverts commit ") {
		return err
	}
	if !c.Editor {
		message, err := check.Stored(ctx, p, raw, gate.Flags)
		if err != nil {
			return err
		}
		return file.link(raw, message, ids)
	}
	d := deferred{IDs: ids}
	if c.Source == "template" {
		if d.Template, err = check.Stored(ctx, p, raw, gate.Editor); err != nil {
			return err
		}
	}
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return file.dir.Cache(deferredFile, data)
}

// FinishLinks adds the trailers that PrepareLinks has left for the commit-msg hook, if any.
func FinishLinks(ctx context.Context, p *project.Project, messageFile string) error {
	file := openMessage(messageFile)
	d, err := file.takeDeferred()
	if err != nil || len(d.IDs) == 0 {
		return err
	}
	raw, err := file.read()
	if err != nil {
		return err
	}
	message, err := check.Stored(ctx, p, raw, gate.Editor)
	if err != nil || message == d.Template {
		return err
	}
	return file.link(raw, message, d.IDs)
}

// unlinked returns the ids of the notes written since the log was last committed, less those with a link.
func unlinked(ctx context.Context, p *project.Project) ([]string, error) {
	content, err := p.Files.ReadText(ailog.File, ailog.MaxSize)
	if err != nil || content == "" {
		return nil, err
	}
	objects, err := p.Git.Objects(ctx)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	committed, err := logAt(objects, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("cannot read the committed %s: %w", ailog.File, err)
	}
	notes := ailog.Since(committed, content)
	notes = notes[max(0, len(notes)-mostLinks):]

	stale := func(n ailog.Note) bool { return time.Since(n.Time()) > freshFor }
	if slices.ContainsFunc(notes, stale) {
		staged, err := logAt(objects, "")
		if err != nil {
			return nil, err
		}
		notes = slices.DeleteFunc(notes, func(n ailog.Note) bool { return stale(n) && !strings.Contains(staged, n.ID) })
	}
	if len(notes) == 0 {
		return nil, nil
	}
	// HEAD is missing before the first commit.
	history, err := p.Git.Commits(ctx, []string{"HEAD"}, "--max-count="+strconv.Itoa(lookBack), "--ignore-missing", "--branches")
	var ids []string
	for _, n := range notes {
		if plainID(n.ID) && !slices.ContainsFunc(history, func(c *git.Commit) bool { return links(c.Message, n.ID) }) {
			ids = append(ids, n.ID)
		}
	}
	return ids, err
}

// logAt returns the log in a commit, or in the index if rev is empty.
func logAt(objects *git.Objects, rev string) (string, error) {
	found, err := objects.Read(ailog.MaxSize, rev+":"+ailog.File)
	if err != nil {
		return "", err
	}
	return text.Decode(found[0].Data)
}
