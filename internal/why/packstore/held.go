package packstore

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
)

const heldFile = "held.json"

// Held is a branch's decisions that wait for a place.
type Held struct {
	Branch  string           `json:"branch"`
	Reason  string           `json:"reason"`
	Batches []packedit.Batch `json:"batches,omitempty"`
}

// Held lists the decisions that wait.
func (s *Store) Held() ([]Held, error) {
	held, err := clonestate.Load[[]Held](s.state.Dir, heldFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return held, err
}

// ForgetHeld drops the decisions that wait, before they are derived again.
func (s *Store) ForgetHeld() error {
	return s.state.Locked(func(tx *safefile.Tx) error { return tx.Remove(heldFile) })
}

// withHeld hands a branch's held batches and more to put. What put fails to place is held.
func (s *Store) withHeld(branch string, more []packedit.Batch, put func([]packedit.Batch) error) error {
	return s.state.Locked(func(tx *safefile.Tx) error {
		held, err := s.Held()
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(held, func(h Held) bool { return h.Branch == branch }); i >= 0 {
			more = append(held[i].Batches, more...)
			held = slices.Delete(held, i, i+1)
		}
		if len(more) == 0 {
			return nil
		}
		if err := put(more); err != nil {
			held = append(held, Held{Branch: branch, Reason: hint.Explain(err), Batches: more})
		}
		if len(held) == 0 {
			return tx.Remove(heldFile)
		}
		return clonestate.Save(tx.Write, heldFile, held)
	})
}
