// Package clonestate keeps what steers distilling: the team's settings, and in
// the clone's git folder, where no commit can forge them, the user's consent
// and how far each transcript has been read.
package clonestate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/why/backend"
)

const (
	consentFile = "consent.json"
	failureFile = "failure.txt"
	maxSize     = 64 << 20
)

// ErrNoConsent is the answer in a clone where the user has not agreed to distilling.
var ErrNoConsent = hint.New("distilling is not set up in this clone", "run errlog why init; it says what is sent, and to whom")

// State is the folder that all the work trees of a clone share.
type State struct{ safefile.Dir }

// Open finds the state of a clone, which need not exist. It runs no program.
func Open(p *project.Project) (State, error) {
	dir, err := p.State()
	return State{safefile.Dir(dir.Path("why"))}, err
}

// Consent is what the user agreed to.
type Consent struct {
	Backend backend.Backend `json:"backend"`
	// OwnModel is set when the user named the model, so the team's setting does not apply.
	OwnModel bool `json:"own_model,omitempty"`
	// Configured is the user's own configuration as it was at the time.
	Configured backend.Backend `json:"configured"`
	SelfOnly   bool            `json:"self_only,omitempty"`
	Off        bool            `json:"off,omitempty"`
	// NoBackfill is set when the user refused to have earlier transcripts sent.
	NoBackfill bool `json:"no_backfill,omitempty"`
}

// Consent returns what the user agreed to, or ErrNoConsent.
func (s State) Consent() (Consent, error) {
	c, err := Load[Consent](s.Dir, consentFile)
	if errors.Is(err, fs.ErrNotExist) {
		return c, ErrNoConsent
	}
	if err == nil {
		c.Backend, err = c.Backend.WithDefaults()
	}
	if err != nil {
		return Consent{}, hint.Add(fmt.Errorf("cannot read what you agreed to: %w", err), "run errlog why init again")
	}
	return c, nil
}

// SetConsent records what the user agrees to.
func (s State) SetConsent(c Consent) error {
	return s.Locked(func(tx *safefile.Tx) error { return Save(tx.Write, consentFile, c) })
}

// Remove withdraws consent first, and then forgets the rest.
func (s State) Remove() error {
	return errors.Join(os.RemoveAll(s.Path(consentFile)), os.RemoveAll(string(s.Dir)))
}

// Failure returns why the last distill failed, or "". A detached one has no other way to say.
func (s State) Failure() string {
	said, _ := s.ReadText(failureFile, maxSize)
	return said
}

// SetFailure records how a distill ended.
func (s State) SetFailure(err error) {
	if _, consent := s.Consent(); err != nil && consent == nil {
		_ = s.Cache(failureFile, []byte(hint.Explain(err))) // the caller reports err too
	} else {
		_ = os.Remove(s.Path(failureFile)) // mostly there is none
	}
}

// Load reads a JSON file of the state.
func Load[T any](dir safefile.Dir, name string) (T, error) {
	var value, zero T
	data, err := dir.Read(name, maxSize)
	if err != nil {
		return zero, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return zero, fmt.Errorf("%s is damaged: %w", dir.Path(name), err)
	}
	return value, nil
}

// Save writes a JSON file of the state with one of safefile's writers.
func Save[T any](write func(name string, data []byte) error, name string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return write(name, append(data, '\n'))
}
