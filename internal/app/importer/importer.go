// Package importer brings the logs that people already keep into the error log.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/format/buglog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// MaxSize is the limit on one file that is imported.
const MaxSize = 16 << 20

// Outcome is what became of an item.
type Outcome string

// In a dry run, Added means that the item would be added.
const (
	Added   Outcome = "added"
	Present Outcome = "present"
	Skipped Outcome = "skipped"
)

// Item is one bug of a source, and the entry that it gives.
type Item struct {
	Source  string  `json:"source"` // the file, with the line or the bug's id
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"` // why it was skipped
	Masked  bool    `json:"masked"`           // it held a secret
	entry.Values
}

// Usual returns the other tools' logs that the project has and that hold a bug, from the root.
func Usual(p *project.Project) []string {
	paths := []string{".learnings/ERRORS.md", ".wolf/buglog.json", "docs/project_notes/bugs.md", "docs/solutions"}
	log, _ := errorlog.Load(p) // before init there is none
	return slices.DeleteFunc(paths, func(path string) bool {
		resolved, err := p.Files.Resolve(path)
		if err != nil {
			return true
		}
		items, _ := read(p, resolved) // a log that cannot be read is not worth a mention
		place(log, items)
		return !slices.ContainsFunc(items, func(item Item) bool { return item.Outcome == Added })
	})
}

// Import adds the bugs in these files and folders that the log does not have
// yet. If one file cannot be read, it adds none.
func Import(ctx context.Context, p *project.Project, paths []string, dryRun bool) ([]Item, error) {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, path := range paths {
		found, err := read(p, path)
		if err != nil {
			return nil, err
		}
		items = append(items, found...)
	}
	place(log, items)
	var drafts []entry.Values
	for i := range items {
		if item := &items[i]; item.Outcome == Added {
			item.Date = cmp.Or(item.Date, time.Now().Format(time.DateOnly))
			drafts = append(drafts, item.Values)
		}
	}
	if !dryRun && len(drafts) > 0 {
		_, err = errorlog.Add(ctx, p, drafts...)
	}
	return items, err
}

// read gives the items of a file, or of the Markdown files under a folder.
func read(p *project.Project, path string) ([]Item, error) {
	root, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("cannot import %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	var items []Item
	err = filepath.WalkDir(root, func(file string, d fs.DirEntry, err error) error {
		isMarkdown := strings.EqualFold(filepath.Ext(file), ".md")
		if err != nil || d.IsDir() || file != root && (!isMarkdown || !d.Type().IsRegular()) {
			return err
		}
		shown := filepath.ToSlash(path + strings.TrimPrefix(file, root))
		bugs, err := readFile(file)
		if err != nil {
			return fmt.Errorf("cannot import %s: %w", shown, err)
		}
		for _, bug := range bugs {
			items = append(items, convert(p, filepath.ToSlash(filepath.Clean(shown)), bug))
		}
		return nil
	})
	if info, _ := os.Stat(root); err == nil && len(items) == 0 && info.Size() > emptyLog && !info.IsDir() {
		return nil, hint.Add(fmt.Errorf("cannot import %s: found no bug in it", path),
			"each bug needs a heading, and labels such as Problem, Cause and Fix")
	}
	return items, err
}

// emptyLog is a size that no log's title and template alone reach. A larger file with no item was not understood.
const emptyLog = 2 << 10

func readFile(file string) ([]buglog.Bug, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return nil, err
	}
	src, err := safefile.Dir(dir).ReadText(filepath.Base(file), MaxSize)
	switch {
	case err != nil:
		return nil, err
	case strings.EqualFold(filepath.Ext(file), ".json"):
		return buglog.JSON(src)
	}
	return buglog.Markdown(src), nil
}

// place marks the items that the log has already, and gives each of the others
// an AREA of its own. An entry stands for an item if it has the item's date,
// and its ERROR or its AREA: people reword one or the other after an import.
func place(log entry.Log, items []Item) {
	byError, byArea := map[string][]*entry.Entry{}, map[string]*entry.Entry{}
	for e := range log.All() {
		byError[text.Line(e.Error)] = append(byError[text.Line(e.Error)], e)
		byArea[entry.Key(e.Area)] = e
	}
	taken := map[*entry.Entry]bool{}
	take := func(item *Item, e *entry.Entry) {
		if item.Outcome == Added && !taken[e] && (item.Date == "" || item.Date == e.Date) {
			item.Outcome, item.Area, taken[e] = Present, e.Area, true
		}
	}
	seen := map[string]bool{}
	for i := range items {
		item := &items[i]
		whole := item.Format("\n")
		if seen[whole] && item.Outcome == Added {
			item.Outcome, item.Reason = Skipped, "it repeats an earlier item"
		}
		seen[whole] = true
		for _, e := range byError[text.Line(item.Error)] {
			take(item, e)
		}
	}
	uses := map[string]int{} // so that a title's thousandth use does not try all the numbers again
	for i := range items {
		item := &items[i]
		for title := item.Area; item.Outcome == Added; {
			uses[entry.Key(title)]++
			if n := uses[entry.Key(title)]; n > 1 {
				item.Area = fmt.Sprintf("%s (%d)", title, n)
			}
			e, used := byArea[entry.Key(item.Area)]
			if !used {
				byArea[entry.Key(item.Area)] = nil
				break
			}
			if e != nil {
				take(item, e)
			}
		}
	}
}
