package why

import (
	"context"
	"slices"
	"time"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/why/backend"
	"github.com/errlog-dev/errlog/internal/why/packstore"
)

// Status is the state of distilling in a clone.
type Status struct {
	On          bool             `json:"on"`
	SelfOnly    bool             `json:"self_only"`
	Backend     backend.Backend  `json:"backend"`
	Branch      string           `json:"branch"`
	Sessions    []Session        `json:"sessions"`
	Packs       []Pack           `json:"packs"`
	Held        []packstore.Held `json:"held"`
	Unpushed    int              `json:"unpushed"`
	LastFailure string           `json:"last_failure,omitempty"`
}

// Session is the state of one session, with its subagents.
type Session struct {
	ID       string    `json:"id"`
	Agent    string    `json:"agent"`
	State    string    `json:"state"`
	Branches []string  `json:"branches"`
	Bytes    int64     `json:"bytes"`
	Expires  time.Time `json:"expires,omitzero"`
}

// Pack is the state of one pack of this work tree.
type Pack struct {
	Path        string `json:"path"`
	Decisions   int    `json:"decisions"`
	Unreviewed  int    `json:"unreviewed"`
	Uncommitted bool   `json:"uncommitted"`
}

// Look reports on a clone, and changes nothing.
func Look(ctx context.Context, p *project.Project) (Status, error) {
	c, err := open(ctx, p)
	if err != nil {
		return Status{}, err
	}
	s := Status{
		On: !c.consent.Off, SelfOnly: c.selfOnly(), Backend: c.backend, Branch: c.places.trees[0].Branch,
		Sessions: c.sessions(), Packs: []Pack{}, Held: []packstore.Held{}, Unpushed: c.store.Unpushed(ctx), LastFailure: c.state.Failure(),
	}
	held, err := c.store.Held()
	if err != nil {
		return s, err
	}
	for _, h := range held {
		s.Held = append(s.Held, packstore.Held{Branch: h.Branch, Reason: h.Reason})
	}
	uncommitted, err := c.store.Uncommitted(ctx)
	if err != nil {
		return s, err
	}
	packs, err := whypack.Load(p.Files)
	for _, pack := range packs {
		s.Packs = append(s.Packs, Pack{pack.Path, len(pack.Decisions), len(unreviewed(pack)), slices.Contains(uncommitted, pack.Path)})
	}
	return s, err
}

func (c *clone) sessions() []Session {
	sessions, byID := []Session{}, map[string]int{}
	for _, source := range c.places.transcripts() {
		state, progress := c.stateOf(source)
		i, ok := byID[source.ID]
		if !ok {
			i, byID[source.ID] = len(sessions), len(sessions)
			sessions = append(sessions, Session{ID: source.ID, Agent: source.Agent, State: state, Branches: []string{}, Expires: source.Expires})
		}
		s := &sessions[i]
		s.Bytes += source.Size
		if state != Distilled && (s.State == Distilled || state != Earlier) {
			s.State = state
		}
		s.Branches = append(s.Branches, progress.Branches...)
		slices.Sort(s.Branches)
		s.Branches = slices.Compact(s.Branches)
	}
	return sessions
}

// In returns the sessions that are in a state.
func (s Status) In(state string) []Session {
	return slices.DeleteFunc(slices.Clone(s.Sessions), func(session Session) bool { return session.State != state })
}

// FirstExpiry returns when an agent will first delete one of some sessions, if it ever does.
func FirstExpiry(sessions []Session) (first time.Time, ok bool) {
	for _, s := range sessions {
		if !s.Expires.IsZero() && (!ok || s.Expires.Before(first)) {
			first, ok = s.Expires, true
		}
	}
	return first, ok
}
