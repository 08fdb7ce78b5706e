package worknotes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/index/remote"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// The built-in model's vectors are never stored: they take no time to make, and
// ailog would take them for Voyage's.
var errNoModel = hint.New("no remote model is in use", "set "+remote.VoyageKey+`, or storage = "cache" in `+ailog.SettingsFile)

// embedAdded gives a new note its vector, if storage is inline.
func embedAdded(ctx context.Context, p *project.Project, note ailog.Note) error {
	settings, err := ailog.LoadSettings(p.Files)
	if err != nil || settings.Storage != ailog.Inline {
		return err
	}
	client, err := remote.Choose(p.Files)
	if client == nil {
		return cmp.Or(err, errNoModel)
	}
	err = embed(ctx, p, client, []ailog.Note{note}, func(int, int) {})
	return hint.Add(err, "run errlog work reindex later")
}

func embedAll(ctx context.Context, p *project.Project, progress func(done, total int)) error {
	client, err := remote.Choose(p.Files)
	if client == nil {
		return cmp.Or(err, errNoModel)
	}
	client.Patient = true
	notes, _, err := ailog.Load(p.Files)
	if err != nil {
		return err
	}
	notes = slices.DeleteFunc(notes, func(n ailog.Note) bool { return n.MadeBy(client.Model, client.Dimensions) })
	return embed(ctx, p, client, notes, progress)
}

// embed stores the vectors that arrived, even when a later call fails.
func embed(ctx context.Context, p *project.Project, client *remote.Client, notes []ailog.Note, progress func(done, total int)) error {
	texts := make([]string, len(notes))
	for i := range notes {
		texts[i] = notes[i].Msg
	}
	vectors := map[string][]float32{}
	err := client.Documents(ctx, texts, func(i int, vector []float32) {
		vectors[notes[i].ID] = vector
		progress(i+1, len(notes))
	})
	if len(vectors) == 0 {
		return err
	}
	return errors.Join(err, ailog.SetVectors(p.Files, client.Model, vectors))
}
