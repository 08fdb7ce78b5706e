package hooks

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/changeset"
)

const originalsFile = "originals.json"

// original is a file as it was before errlog edited it. Taking errlog's lines
// out cannot tell whether an empty "hooks" object or a last newline was there
// before; this can, for as long as nobody else has changed the file.
type original struct {
	Data   []byte `json:"data"`
	Edited string `json:"edited"` // the digest of the file as errlog left it
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// parseOriginals takes a damaged file for an empty one: removing works without it.
func parseOriginals(data []byte) map[string]original {
	originals := map[string]original{}
	if json.Unmarshal(data, &originals) != nil || originals == nil {
		return map[string]original{}
	}
	return originals
}

func (in *Installer) saveOriginals() error {
	steps := slices.DeleteFunc(in.files.Steps(), func(step *changeset.Step) bool {
		// The settings stay when errlog goes.
		return step.Dir != in.p.Files || step.Old == nil || step.New == nil || step.Name == gate.SettingsFile
	})
	if !in.p.InGit || in.removing || len(steps) == 0 {
		return nil
	}
	return project.StateIn(in.dirs.Common).Update(originalsFile, changeset.MaxSize*4, func(old []byte) ([]byte, error) {
		originals := parseOriginals(old)
		for _, step := range steps {
			o := originals[step.Name]
			if o.Edited != digest(step.Old) {
				o.Data = step.Old
			}
			o.Edited = digest(step.New)
			originals[step.Name] = o
		}
		return json.Marshal(originals)
	})
}

func (in *Installer) restoreOriginals() {
	data, _ := project.StateIn(in.dirs.Common).Read(originalsFile, changeset.MaxSize*4)
	originals := parseOriginals(data)
	for _, name := range slices.Sorted(maps.Keys(originals)) {
		if step, err := in.files.File(in.p.Files, name); err == nil && digest(step.Old) == originals[name].Edited {
			step.New = originals[name].Data
		}
	}
}

// RemoveAll takes out everything that this package installs. The caller's own
// removals run as more, so that they count when git's ignore list is cut down.
func (in *Installer) RemoveAll(ctx context.Context, more func() error) error {
	in.removing = true
	var errs []error
	if in.p.InGit {
		in.restoreOriginals()
		for _, name := range []Name{CommitMsg, PrePush, PrepareCommitMsg, LinkNotes} {
			errs = append(errs, in.RemoveGitHook(ctx, name))
		}
		errs = append(errs, in.RemoveMergeDriver(ctx))
		for key := range in.config {
			in.wanted[key] = ""
		}
	}
	for _, host := range Hosts() {
		errs = append(errs, in.RemoveAgent(ctx, host, Memory|TurnEnd), in.removeMCP(ctx, host))
	}
	errs = append(errs, more())
	if in.p.InGit {
		errs = append(errs, in.pruneExclusions())
	}
	return errors.Join(errs...)
}
