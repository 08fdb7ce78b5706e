package why

import (
	"context"
	"fmt"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

func agreed(p *project.Project) (clonestate.State, clonestate.Consent, error) {
	state, err := clonestate.Open(p)
	if err != nil {
		return state, clonestate.Consent{}, err
	}
	consent, err := state.Consent()
	return state, consent, err
}

// SetAside notes the transcripts that exist as the user first agrees, so that no hook sends them.
func SetAside(ctx context.Context, p *project.Project, state clonestate.State) ([]transcript.Source, error) {
	places, err := newPlaces(ctx, p, nil)
	if err != nil {
		return nil, err
	}
	sources := places.transcripts()
	for _, source := range sources {
		session := state.Session(source)
		progress, _ := session.Progress(source)
		progress.Earlier = source.Size
		if err := session.SetProgress(progress); err != nil {
			return nil, fmt.Errorf("cannot note which sessions are from before your consent: %w", err)
		}
	}
	return sources, nil
}

// Switch turns the hooks of distilling on or off. The commit gate is not among them.
func Switch(p *project.Project, on bool) error {
	return amend(p, func(c *clonestate.Consent) { c.Off = !on })
}

// RefuseBackfill notes that the user said no to sending the transcripts from before their consent.
func RefuseBackfill(p *project.Project) error {
	return amend(p, func(c *clonestate.Consent) { c.NoBackfill = true })
}

func amend(p *project.Project, change func(*clonestate.Consent)) error {
	state, consent, err := agreed(p)
	if err != nil {
		return err
	}
	change(&consent)
	return state.SetConsent(consent)
}

// IsOff reports whether the user has turned the hooks off in this clone. The
// edit hook then leaves decisions out.
func IsOff(p *project.Project) bool {
	if !p.InGit {
		return false
	}
	_, consent, _ := agreed(p) // with no consent, nothing was turned off
	return consent.Off
}
