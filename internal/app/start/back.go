package start

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

// revertDays is how long a reverted fix is mentioned.
const revertDays = 90

// Back is an error whose fix was reverted, and that nobody has reopened.
type Back struct {
	ID         string `json:"id"`
	Area       string `json:"area"`
	Cause      string `json:"cause"`
	RevertedBy string `json:"reverted_by"`
}

// askHistory finds what became of the fixes of the listed entries, and which errors a revert brought back.
func askHistory(ctx context.Context, p *project.Project, view *fixindex.View, log entry.Log, listed []*entry.Entry) (map[*entry.Entry]gate.Outcome, []Back, error) {
	reverts, revertsErr := view.Reverts(ctx, time.Now().AddDate(0, 0, -revertDays).Format(time.DateOnly))
	fixes, fixesErr := view.Around(ctx, log, listed, reverts)
	outcomes := gate.Outcomes(fixes)
	back, err := cameBack(ctx, p, log, reverts, outcomes)
	return outcomes, back, cmp.Or(revertsErr, fixesErr, err)
}

// cameBack lists the entries that a revert took out of the log, or left FIXED in it.
func cameBack(ctx context.Context, p *project.Project, log entry.Log, reverts []*git.Commit, outcomes map[*entry.Entry]gate.Outcome) ([]Back, error) {
	list := []Back{}
	if len(reverts) == 0 {
		return list, nil
	}
	lost, err := errorlog.LostTo(ctx, p, log, reverts)
	for e := range log.All() {
		by := outcomes[e].TakenOutBy
		if e.Status == entry.Fixed && by != "" && slices.ContainsFunc(reverts, func(c *git.Commit) bool { return strings.HasPrefix(c.ID, by) }) {
			lost = append(lost, errorlog.Reverted{Entry: e, By: by})
		}
	}
	for _, r := range lost {
		list = append(list, Back{r.Entry.ID(), r.Entry.Area, r.Entry.Cause, fmt.Sprintf("%.8s", r.By)})
	}
	return list, err
}

func backSection(list []Back) section {
	return section{"Errors that are back, as their fix was reverted", len(list), "error", "errors", "errlog start --json", func(i int) string {
		b := list[i]
		return fmt.Sprintf("- %s\n  cause: %s\n  reverted in %s; record that with errlog reopen %s\n", text.Excerpt(b.Area, 120), text.Excerpt(b.Cause, 160), b.RevertedBy, b.ID)
	}}
}
