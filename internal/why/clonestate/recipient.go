package clonestate

import (
	"fmt"
	"os"

	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/why/backend"
)

func configured() (backend.Backend, error) {
	user, err := config.LoadUser()
	d := user.Distiller
	return backend.Backend{Kind: d.Backend, Model: d.Model, URL: d.URL, Program: d.Program}, err
}

func (s Settings) backend() backend.Backend {
	return backend.Backend{Kind: s.Distiller.Backend, Model: s.Distiller.Model}
}

// Choose returns this consent with the back end that the user now agrees to:
// the one asked for, or else their configured one, or else the one they agreed
// to before. The team's settings only offer the first one.
func (c Consent) Choose(s Settings, asked backend.Backend) (Consent, error) {
	own, err := configured()
	if err != nil {
		return c, err
	}
	b := c.Backend
	if b.Kind == "" {
		b = s.backend()
	}
	if own != c.Configured {
		b = b.With(own)
	}
	b = b.With(asked)
	if b.Kind == backend.API && b.URL == "" {
		b.URL = os.Getenv("ANTHROPIC_BASE_URL")
	}
	c.OwnModel = asked.Model != "" || own.Model != "" || c.OwnModel && b == c.Backend
	c.Configured = own
	c.Backend, err = b.WithDefaults()
	return c, err
}

// Recipient returns the back end to call. The team's settings can choose among
// Anthropic's models, and can change nothing else about it.
func (c Consent) Recipient(s Settings) (backend.Backend, error) {
	b := c.Backend
	own, err := configured()
	if err != nil {
		return b, err
	}
	// Going on would send the text to someone whom the user now means to avoid.
	if own != c.Configured && b.With(own) != b {
		return b, hint.Add(fmt.Errorf("your own settings name another back end than the one you agreed to: %s", b.Recipient()),
			"run errlog why init to agree to the new one")
	}
	team, _ := s.backend().WithDefaults() // LoadSettings has checked it
	if !c.OwnModel && team.Kind == b.Kind && team.URL == b.URL {
		b.Model = team.Model
	}
	return b, nil
}
