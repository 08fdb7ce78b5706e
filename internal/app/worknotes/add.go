// Package worknotes is what people and agents do with the work log: add, list and
// count notes, and link them to commits.
package worknotes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// MaxNote is the limit on a note's text, agent and tags together.
const MaxNote = 64 << 10

// Draft is a note to be added.
type Draft struct {
	Msg   string
	Agent string // "agent" if empty
	Tags  []string
}

// Added is a note that is now in the log.
type Added struct {
	ailog.Note
	// Warnings say what went wrong after the note was saved.
	Warnings []string `json:"-"`
}

// Add saves a note. Its text is on disk before any server is asked for its vector.
func Add(ctx context.Context, p *project.Project, d Draft) (Added, error) {
	note, err := d.note()
	if err != nil {
		return Added{}, err
	}
	if err := ailog.Append(p.Files, note); err != nil {
		return Added{}, fmt.Errorf("cannot add the note: %w", err)
	}
	added := Added{Note: note}
	if err := embedAdded(ctx, p, note); err != nil {
		added.Warnings = append(added.Warnings, "the note is saved, but has no inline vector: "+hint.Explain(err))
	}
	return added, nil
}

func (d Draft) note() (ailog.Note, error) {
	tags := strings.Join(d.Tags, "\n")
	if len(d.Msg)+len(d.Agent)+len(tags) > MaxNote {
		return ailog.Note{}, safefile.TooLarge("the note", MaxNote)
	}
	note := ailog.Note{
		ID:    uuid.NewString(),
		TS:    time.Now().UTC().Format("2006-01-02T15:04:05-07:00"),
		Agent: cmp.Or(text.Line(d.Agent), "agent"),
		Tags:  []string{},
		Msg:   strings.TrimSpace(strings.ReplaceAll(d.Msg, "\r\n", "\n")),
	}
	if note.Msg == "" {
		return note, hint.New("the note is empty", "say what changed, and why")
	}
	for _, tag := range d.Tags {
		if tag = text.Line(tag); tag != "" && !slices.Contains(note.Tags, tag) {
			note.Tags = append(note.Tags, tag)
		}
	}
	return note, cmp.Or(secret.Check("the note", note.Msg), secret.Check("the agent's name", note.Agent), secret.Check("a tag", tags))
}
