package check

import (
	"slices"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

// listDecisions compares each why-pack's first and last version in the range.
func (w *walk) listDecisions() error {
	var packs []git.Change
	for _, commit := range w.commits {
		for _, c := range commit.Changes {
			if len(commit.Parents) > 1 || !whypack.IsPath(c.Path) {
				continue
			}
			if i := slices.IndexFunc(packs, func(p git.Change) bool { return p.Path == c.OldPath }); i >= 0 {
				packs[i].Path, packs[i].ID = c.Path, c.ID
			} else {
				packs = append(packs, c)
			}
		}
	}
	for _, pack := range packs {
		var sides [2]string
		for i, id := range [...]string{pack.OldID, pack.ID} {
			if id == "" {
				continue
			}
			blobs, err := w.objects.Read(whypack.MaxSize, id)
			if err != nil {
				return err
			}
			if sides[i], err = text.Decode(blobs[0].Data); err != nil {
				return err
			}
		}
		w.report.Unreviewed = append(w.report.Unreviewed, whypack.AddedUnreviewed(pack.Path, sides[0], sides[1])...)
	}
	return nil
}
