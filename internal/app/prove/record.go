package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
)

// Commits lists the ids of the commits up to tip that fixed an entry and were not taken out, oldest first.
func Commits(ctx context.Context, p *project.Project, tip string, log entry.Log, e *entry.Entry) ([]string, error) {
	if !p.InGit {
		return nil, project.ErrNoGit
	}
	view, err := fixindex.At(ctx, p, tip, fixindex.Logged, nil)
	defer view.Close()
	var fixes []gate.Fix
	if err == nil {
		fixes, err = view.Of(ctx, log, e)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the entry's commits: %w", err)
	}
	var ids []string
	for _, f := range fixes {
		if f.TakenOut == nil {
			ids = append(ids, f.Commit)
		}
	}
	return unique(ids), nil
}

// Record writes a proof into an entry, with a FIX if one is given. An OPEN entry that
// says what its fix is becomes FIXED, as by resolve.
func Record(p *project.Project, id string, proof *Proof, fix string) (*entry.Entry, error) {
	return errorlog.Rewrite(p, id, func(v *entry.Values) error {
		v.Overlay(&entry.Values{Fix: fix})
		output := ""
		v.Test = slices.Clone(v.Test)
		for _, r := range proof.Results {
			if r.Verdict != Proved {
				continue
			}
			at := slices.IndexFunc(v.Test, func(value string) bool {
				old, _ := entry.ParseTest(value)
				return old.ID() == r.ID()
			})
			if at < 0 {
				v.Test = append(v.Test, r.String())
			} else {
				v.Test[at] = r.String()
			}
			// A compiler's complaint is not the error, and would mislead recall.
			if output == "" && !r.Weak && (at < 0 || v.Output == "") {
				output = r.Output
			}
		}
		if !strings.Contains(v.Output, output) {
			v.Output = strings.TrimSpace(v.Output + "\n" + output) // what it held is the error as it was first seen
		}
		if v.Status == entry.Open && v.HasFix() {
			v.Status = entry.Fixed
			var files []string
			for _, edit := range proof.edits {
				if edit.New != "" {
					files = append(files, edit.Path)
				}
			}
			errorlog.FillFiles(v, unique(files))
		}
		return nil
	})
}
