package check

// This file reads what each commit holds of errlog: its settings and its log.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/gitlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// state is what a commit hands on to its children.
type state struct {
	settings
	log     entry.Log
	adopted bool // it, or one of its ancestors, has a log
}

// settings are those of one commit.
type settings struct {
	policy  *gate.Policy
	tracked bool  // the commit has a settings file
	broken  error // why that cannot be read; the policy is then a stand-in
}

// parent is the state as the gate takes it.
func (st state) parent(id string) gate.Parent {
	p := gate.Parent{ID: id, Log: st.log}
	if st.adopted && st.broken == nil {
		p.Settings = &st.policy.Settings
	}
	return p
}

// readSettings reads the settings file that a name, such as HEAD:.errlog.toml, stands for. The name may be empty.
func (s *session) readSettings(name string) (settings, error) {
	var blob git.Object
	if name != "" {
		found, err := s.objects.Read(config.MaxSize, name)
		if err != nil {
			return settings{}, err
		}
		blob = found[0]
	}
	if blob.ID == "" {
		policy, err := s.fallback()
		return settings{policy: policy}, err
	}
	if known, ok := s.parsed[blob.ID]; ok {
		return known, nil
	}
	c, broken := project.ParseConfig(blob.Data)
	if blob.Size > config.MaxSize {
		broken = safefile.TooLarge(gate.SettingsFile, config.MaxSize)
	}
	if broken != nil {
		c = project.DefaultConfig()
	}
	c.Log.File = cmp.Or(s.repo.LogFile, c.Log.File)
	s.parsed[blob.ID] = settings{c.Policy(), true, broken}
	return s.parsed[blob.ID], nil
}

func (s *session) settingsAt(commit string) (settings, error) {
	if known, ok := s.states[commit]; ok {
		return known.settings, nil
	}
	return s.readSettings(commit + ":" + gate.SettingsFile)
}

// logReader is the reader of the log that the settings name.
func (s *session) logReader(p *gate.Policy) *gitlog.Reader {
	r := s.readers[p.Log.File]
	if r == nil {
		r = gitlog.NewReader(s.objects, p.Log, project.StateIn(s.repo.CommonDir))
		r.Like, s.readers[p.Log.File] = s.like, r
	}
	return r
}

// readState reads a commit that has not been judged.
func (s *session) readState(commit string) (st state, err error) {
	if known, ok := s.states[commit]; ok {
		return known, nil
	}
	if st.settings, err = s.settingsAt(commit); err == nil {
		st.log, err = s.logReader(st.policy).At(commit)
	}
	if err != nil {
		return st, fmt.Errorf("reading the log of commit %.8s: %w", commit, err)
	}
	st.adopted = len(st.log) > 0
	return st, nil
}

// stateOf is readState for a parent, which is kept for its other children.
func (s *session) stateOf(commit string) (state, error) {
	st, err := s.readState(commit)
	if err == nil {
		s.states[commit] = st
	}
	return st, err
}

// stateAfter is the state that a change leaves, given that of its first parent.
func (s *session) stateAfter(before state, src source) (now state, err error) {
	now = before
	i := slices.IndexFunc(src.changes, func(c git.Change) bool { return c.Path == gate.SettingsFile })
	switch {
	case i >= 0:
		now.settings, err = s.readSettings(src.changes[i].ID)
	case before.policy == nil, slices.ContainsFunc(src.changes, func(c git.Change) bool { return c.OldPath == gate.SettingsFile }):
		now.settings, err = s.readSettings("")
	}
	if err != nil {
		return now, err
	}
	if now.broken != nil && before.policy != nil {
		now.policy = before.policy
	}
	reader := s.logReader(now.policy)
	if before.policy != nil && before.policy.Log.File != now.policy.Log.File {
		if now.log, err = reader.At(src.parents[0]); err != nil {
			return now, err
		}
	}
	now.log, err = reader.After(now.log, src.changes, src.ready.logFiles)
	now.adopted = now.adopted || len(now.log) > 0
	return now, err
}
