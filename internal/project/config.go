package project

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

// Config is the team's settings. The doc tags make the settings reference.
type Config struct {
	Log   gate.LogSettings  `toml:"log"`
	Gate  gate.RuleSettings `toml:"gate"`
	Start Start             `toml:"start"`
	Agent Agent             `toml:"agent"`
}

// Start shapes what an agent is told when it starts.
type Start struct {
	Budget int `toml:"budget" doc:"The most characters that errlog start prints; at least 500."`
}

// Agent shapes what an agent is told while it works.
type Agent struct {
	Budget int `toml:"budget" doc:"The most characters of records about files that an agent is told unasked in one session. Denials, warnings, recalls and an edited fix's own entry do not count."`
}

// MinBudget leaves room for the health lines and for saying what was left out.
const MinBudget = 500

// DefaultConfig is the settings of a repository with no file.
func DefaultConfig() Config {
	s := gate.DefaultSettings()
	return Config{Log: s.Log, Gate: s.Gate, Start: Start{Budget: 6000}, Agent: Agent{Budget: 8000}}
}

// Policy prepares the settings that the gate goes by.
func (c Config) Policy() *gate.Policy { return gate.NewPolicy(gate.Settings{Log: c.Log, Gate: c.Gate}) }

// ParseConfig reads the contents of .errlog.toml over the defaults.
func ParseConfig(data []byte) (Config, error) {
	c := DefaultConfig()
	if len(data) == 0 {
		return c, nil
	}
	if err := config.DecodeTOML(gate.SettingsFile, data, &c); err != nil {
		return c, err
	}
	if key, err := c.normalize(); err != nil {
		return c, fmt.Errorf("%s:%d: %s %w", gate.SettingsFile, lineOf(data, key), key, err)
	}
	return c, nil
}

// normalize puts the values in their plain form, and names the first bad key.
func (c *Config) normalize() (string, error) {
	for _, f := range []struct {
		key  string
		name *string
	}{{"log.file", &c.Log.File}, {"log.rules", &c.Log.Rules}, {"log.notes", &c.Log.Notes}} {
		*f.name = path.Clean(strings.ReplaceAll(*f.name, `\`, "/"))
		if *f.name == "." || *f.name != text.Line(*f.name) || !safefile.Inside(filepath.FromSlash(*f.name)) {
			return f.key, errors.New("must name a file inside the repository")
		}
	}
	for i, s := range c.Log.Statuses {
		if len(strings.Fields(s)) != 1 {
			return "log.statuses", fmt.Errorf("must be single words, not %q", s)
		}
		c.Log.Statuses[i] = strings.ToUpper(strings.TrimSpace(s))
	}
	for _, s := range config.Settings(c) {
		if choices := s.Choices(); choices != nil && !slices.Contains(choices, s.Value.String()) {
			return s.Key, fmt.Errorf("is %q; it must be one of %s", s.Value, strings.Join(choices, ", "))
		}
	}
	switch {
	case !slices.Contains(c.Log.Statuses, "FIXED") || !slices.Contains(c.Log.Statuses, "OPEN"):
		return "log.statuses", errors.New("must include FIXED and OPEN")
	case c.Start.Budget < MinBudget:
		return "start.budget", fmt.Errorf("must be at least %d", MinBudget)
	case c.Agent.Budget < 0:
		return "agent.budget", errors.New("must not be negative")
	}
	return "", nil
}

// lineOf finds where a key is set, for a message about its value.
func lineOf(data []byte, key string) int {
	src, _ := text.Decode(data)
	for i, line := range strings.Split(src, "\n") {
		name, _, ok := strings.Cut(line, "=")
		if name = strings.TrimSpace(name); ok && strings.HasSuffix("."+key, "."+name) {
			return i + 1
		}
	}
	return 1
}
