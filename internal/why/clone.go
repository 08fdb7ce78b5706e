// Package why holds the use cases of errlog why: distilling by command and from
// hooks, reporting on it, and adding and reviewing decisions by hand.
package why

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/why/backend"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/distill"
	"github.com/errlog-dev/errlog/internal/why/packstore"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// clone is a clone whose user has agreed to distilling. Only through one is a transcript read.
type clone struct {
	p        *project.Project
	state    clonestate.State
	consent  clonestate.Consent
	settings clonestate.Settings
	backend  backend.Backend
	filter   distill.Filter
	places   *places
	store    *packstore.Store
}

func open(ctx context.Context, p *project.Project) (*clone, error) {
	state, consent, err := agreed(p)
	if err != nil {
		return nil, err
	}
	c := &clone{p: p, state: state, consent: consent, store: packstore.New(p, state)}
	if c.settings, err = clonestate.LoadSettings(p.Files); err != nil {
		return nil, err
	}
	if c.backend, err = consent.Recipient(c.settings); err != nil {
		return nil, err
	}
	if c.places, err = newPlaces(ctx, p, state.Marks()); err != nil {
		return nil, fmt.Errorf("cannot list the work trees: %w", err)
	}
	// Work from any work tree is sent from this one, so the patterns of all apply.
	patterns := c.settings.Redaction
	for _, tree := range c.places.trees[1:] {
		other, err := clonestate.LoadSettings(safefile.Dir(tree.Root))
		if err != nil {
			return nil, fmt.Errorf("%s%c%w", tree.Root, os.PathSeparator, err)
		}
		patterns = append(patterns, other.Redaction...)
	}
	slices.Sort(patterns)
	if c.filter, err = distill.NewFilter(slices.Compact(patterns)); err != nil {
		return nil, clonestate.SettingsError("", err)
	}
	return c, nil
}

func (c *clone) selfOnly() bool { return c.consent.SelfOnly || c.settings.SelfOnly }

// The states of a transcript.
const (
	Distilled = "distilled"
	Pending   = "pending"
	Earlier   = "earlier" // what is left is from before the user's consent, so no hook sends it
	Damaged   = "damaged" // the record of its progress cannot be read
)

func (c *clone) stateOf(source transcript.Source) (string, clonestate.Progress) {
	session := c.state.Session(source)
	progress, damaged := session.Progress(source)
	switch {
	case damaged:
		return Damaged, progress
	case progress.Size == source.Size && len(progress.Holes) == 0:
		return Distilled, progress
	case progress.Size == source.Size && c.consent.NoBackfill && progress.OnlyEarlier():
		return Earlier, progress
	case progress.Earlier > 0 && (progress.Earlier == source.Size || source.Compressed()) && session.Mark().Path == "":
		return Earlier, progress
	}
	return Pending, progress
}
