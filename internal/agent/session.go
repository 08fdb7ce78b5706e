package agent

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const (
	sessionsDir    = project.CacheDir + "/sessions"
	maxSessionSize = 4 << 20
	keepSession    = 7 * 24 * time.Hour
)

// session is what an agent has been told since its context began.
type session struct {
	Said  map[string]bool `json:"said"`  // by the hash of a topic
	Spent int             `json:"spent"` // characters of the budget for records about files
	// Held is text that waits for an event at which the host takes a reply.
	Held string `json:"held,omitempty"`
}

// A topic is a kind of thing that is said, followed by the name of one.
const (
	listedTopic  = "listed "  // a record's cause and fix, at the start
	recordTopic  = "record "  // a record about a file
	quotedTopic  = "quoted "  // an error, with its cause and its fix
	fixTopic     = "fix "     // that a fix is being rewritten
	countTopic   = "count "   // the number of a file's fixed errors
	problemTopic = "problem " // a refusal or a warning of the gate
)

func hash(s string) string { return strconv.FormatUint(xxhash.Sum64String(s), 36) }

func (s *session) heard(topic string) bool { return s.Said[hash(topic)] }

// first reports whether a topic is new to the session, and from then on it is not.
func (s *session) first(topic string) bool {
	if s.heard(topic) {
		return false
	}
	if s.Said == nil {
		s.Said = map[string]bool{}
	}
	s.Said[hash(topic)] = true
	return true
}

func (h *handler) sessionFile() string { return hash(h.Session) + ".json" }

// inSession lets compose choose its words by what the session has heard, and saves
// what it adds. Where nothing can be saved, each call starts a session of its own.
func (h *handler) inSession(ctx context.Context, p *project.Project, compose func(*session) string) (string, error) {
	var s session
	if h.Session == "" {
		return compose(&s), nil
	}
	_, cacheErr := p.Cache()
	path, err := p.Files.Resolve(sessionsDir)
	if err := errors.Join(cacheErr, err); err != nil {
		return compose(&s), err
	}
	// Hosts run several tools at once, and so their hooks.
	dir := safefile.Dir(path)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	release, _, err := dir.Claim(ctx, true)
	if err != nil {
		return compose(&s), err
	}
	defer release()
	old, _ := dir.Read(h.sessionFile(), maxSessionSize)
	_ = json.Unmarshal(old, &s) // a missing or damaged file has heard nothing
	told := compose(&s)
	data, err := json.Marshal(s)
	if err == nil && !slices.Equal(data, old) {
		err = dir.Cache(h.sessionFile(), data)
	}
	return told, err
}

// forgetSessions starts this session afresh, as after its context was compacted,
// and drops those that are long over.
func (h *handler) forgetSessions(p *project.Project) error {
	dir := p.Files.Path(sessionsDir)
	// A cloned repository could make this a link to a folder that matters.
	if real, _ := filepath.EvalSymlinks(dir); real != dir {
		return nil
	}
	sessions, err := os.ReadDir(dir)
	for _, other := range sessions {
		info, gone := other.Info()
		if gone == nil && (other.Name() == h.sessionFile() || time.Since(info.ModTime()) > keepSession) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, other.Name())))
		}
	}
	return err
}

// deliver holds text back at an event whose reply the host ignores, and adds
// what was held at the next one whose reply it reads.
func (h *handler) deliver(ctx context.Context, told string) (string, error) {
	p, err := project.Open(h.Dir, h.log)
	if err != nil {
		return told, err
	}
	if _, err := os.Lstat(p.Files.Path(sessionsDir + "/" + h.sessionFile())); errors.Is(err, fs.ErrNotExist) && told == "" {
		return "", nil
	}
	return h.inSession(ctx, p, func(s *session) string {
		s.Held += told
		if h.ReplyIsIgnored() {
			return ""
		}
		held := s.Held
		s.Held = ""
		return held
	})
}
