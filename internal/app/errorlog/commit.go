package errorlog

// This file links entries to commits that were made already.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// maxArea is where a commit's subject is cut to make an AREA.
const maxArea = 120

// Outcomes says which commit in HEAD's history fixed each entry, and whether that holds.
func Outcomes(ctx context.Context, p *project.Project, log entry.Log, entries []*entry.Entry, progress func(done, total int)) (map[*entry.Entry]gate.Outcome, error) {
	view, err := fixindex.AtHead(ctx, p, fixindex.Logged, progress)
	defer view.Close()
	if err != nil {
		return nil, err
	}
	fixes, err := view.Around(ctx, log, entries, nil)
	return gate.Outcomes(fixes), err
}

// CommitIDs turns revisions, such as HEAD~2, into the ids that COMMIT holds.
func CommitIDs(ctx context.Context, p *project.Project, revs []string) ([]string, error) {
	if len(revs) > 0 && !p.InGit {
		return nil, project.ErrNoGit
	}
	var ids []string
	for _, rev := range revs {
		// In two steps, since :/text would take ^{commit} for a part of the text.
		id, err := p.Git.Resolve(ctx, strings.TrimSpace(rev))
		if err == nil && id != "" {
			id, err = p.Git.CommitID(ctx, id)
		}
		if err != nil {
			return nil, fmt.Errorf("finding the commit %q: %w", rev, err)
		}
		if id == "" {
			return nil, hint.Add(fmt.Errorf("%q is not a commit in this clone", text.Clip(rev, 80)), "find the fix with errlog search --kind fix WORDS")
		}
		if !slices.Contains(ids, id[:fixindex.LongID]) {
			ids = append(ids, id[:fixindex.LongID])
		}
	}
	return ids, nil
}

// FromCommits fills in what a new entry leaves out from the commits in its COMMIT: the texts
// and the date from the first, and the files from all. The cause is left, as no commit says it for sure.
func FromCommits(ctx context.Context, p *project.Project, v *entry.Values) error {
	commits, err := p.Git.Commits(ctx, v.Commit, "--no-walk=unsorted")
	if err == nil {
		err = p.Git.FillChanges(ctx, commits)
	}
	if err != nil {
		return fmt.Errorf("reading the commit: %w", err)
	}
	if err := notLogged(p, commits[0]); err != nil {
		return err
	}
	message := gate.ParseMessage(secret.Redact(commits[0].Message))
	subject, description := text.Line(message.Subject), text.Line(message.Description())
	symptom := description
	if issue := message.Issue(); !strings.Contains(symptom, issue) {
		symptom += " (" + issue + ")"
	}
	v.Date, v.Status = commits[0].Day(), cmp.Or(v.Status, entry.Fixed)
	v.Area, v.Fix = cmp.Or(v.Area, text.Clip(description, maxArea)), cmp.Or(v.Fix, subject)
	if v.Output == "" {
		v.Error = cmp.Or(v.Error, symptom)
	}
	// With no FILES a FORBID covers all code, and to fill them in would narrow it.
	if len(v.Files) == 0 && len(v.Forbid) == 0 {
		v.Files = codeIn(p.Config.Policy(), commits)
	}
	return nil
}

// notLogged refuses a second entry for a commit.
func notLogged(p *project.Project, c *git.Commit) error {
	log, err := Load(p)
	if err != nil {
		return err
	}
	link := gate.LinkOf(c.ID, gate.ParseMessage(c.Message))
	if named := gate.NewHistory([]*gate.Link{link}, log).Entries(); len(named) > 0 {
		e := named[0]
		return hint.Add(fmt.Errorf("commit %.8s is logged already, as %q at %s:%d", c.ID, text.Clip(text.Line(e.Area), 80), e.File.Path, e.Line),
			fmt.Sprintf("to add to that entry, run errlog edit %s; if it fixed another error too, add that one, then errlog edit ID --commit %.8s", e.ID(), c.ID))
	}
	return nil
}

// codeIn lists the code files that commits leave changed, or none if they are too many for one fix.
func codeIn(policy *gate.Policy, commits []*git.Commit) []string {
	var files []string
	for _, c := range commits {
		for _, change := range c.Changes {
			pattern := strings.ReplaceAll(change.Path, ",", "?") // a comma would split the name
			if policy.IsCode(change.Path) && change.ID != "" && !slices.Contains(files, pattern) {
				files = append(files, pattern)
			}
			if len(files) > maxFilled {
				return nil
			}
		}
	}
	return files
}
