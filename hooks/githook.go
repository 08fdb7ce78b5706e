package hooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/templates"
)

// Name is the name of a git hook that errlog handles.
type Name string

// The hooks of a clone. Only the gate's two refuse when errlog is missing.
const (
	CommitMsg        Name = "commit-msg"
	PrePush          Name = "pre-push"
	PrepareCommitMsg Name = "prepare-commit-msg"
	// LinkNotes is a commit-msg hook with no gate. CommitMsg does its job too,
	// and takes its place.
	LinkNotes Name = "link-notes"
)

const (
	// backupSuffix ends the name of a replaced tool's hook, which no longer runs.
	backupSuffix = ".errlog-backup"
	// pre-commit renames the hook that it finds, and runs it; lefthook only renames it.
	legacySuffix, oldSuffix = ".legacy", ".old"
)

// file is git's name for the hook.
func (n Name) file() string {
	if n == LinkNotes {
		return string(CommitMsg)
	}
	return string(n)
}

func (n Name) isGate() bool { return n == CommitMsg || n == PrePush }

func (n Name) template() templates.Hook {
	return templates.Hook{Name: n.file(), Command: string(n), Stdin: n == PrePush, Optional: !n.isGate()}
}

// calledIn reports whether a script or a configuration runs this hook of errlog's.
func (n Name) calledIn(script string) bool {
	for line := range strings.Lines(script) {
		if end := strings.TrimRight(line, " \r\n"); end == "exit" || end == "exit 0" {
			return false // nothing below it runs
		}
		before, _, found := strings.Cut(line, " hook "+string(n))
		if found && strings.Contains(before, "errlog") && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
	}
	return false
}

// ignoredIn reports whether a shell script calls this hook of errlog's, and plainly drops its exit status.
func (n Name) ignoredIn(script string) bool {
	stopsAtFailure := regexp.MustCompile(`(?m)^(#!|\s*set\b).* (-[a-z]*e|errexit)`).MatchString(script)
	call := regexp.MustCompile(`(?m)^\S*errlog\S* hook ` + string(n) + `[^|&;\n]*(.*)`).FindStringSubmatchIndex(script)
	if call == nil {
		return false // it is part of a condition or a block, or the script is in another language
	}
	restOfLine, below := strings.TrimSpace(script[call[2]:call[3]]), script[call[1]:]
	if restOfLine != "" {
		return regexp.MustCompile(`^\|\| *(true|:|exit 0)(\s|$)`).MatchString(restOfLine)
	}
	goesOn := regexp.MustCompile(`(?m)^\s*[^#\s]`).MatchString(below)
	return goesOn && !stopsAtFailure && !strings.Contains(below, "$?") && !regexp.MustCompile(`^\s*(exit|fi|else)\s*\n`).MatchString(below)
}

// AddGitHook has git run errlog for a hook, through whatever owns the hooks.
// Where that cannot be done it changes nothing, and Verify gives the mend.
func (in *Installer) AddGitHook(ctx context.Context, name Name) error {
	if !in.p.InGit {
		return project.ErrNoGit
	}
	program, err := in.recordProgram()
	if err != nil {
		return err
	}
	if name == LinkNotes && siteOf(in.p, in.dirs, CommitMsg).trace().Live {
		return nil
	}
	if name == CommitMsg {
		if err := in.removeFromManagers(ctx, LinkNotes); err != nil {
			return err
		}
	}
	slot, earlier := in.unchainManager(name)
	owner := site{in.p, in.dirs, name, slot}.owner()
	shim := templates.Shim{Hook: name.template()}
	for _, m := range managers() {
		configured, err := m.add(in, ctx, name)
		if err != nil || configured && m.name == owner.name && !m.copiesConfig && !m.runsLegacy {
			return err
		}
		shim.Yield = shim.Yield || configured && m.runsLegacy
	}

	// Until a manager has written its own hook file in this clone, a shim stands in.
	if _, private := within(in.dirs.Common, in.dirs.Hooks); private {
		shim.Path = program
	} else if _, inside := within(in.p.Root, in.dirs.Hooks); !inside {
		return nil
	}
	if owner.runsLegacy {
		slot = in.hook(name, legacySuffix)
		if shim.Yield && !slot.isShim() && slot.replacedTool() == "" {
			return nil
		}
	}
	return in.addShim(ctx, name, slot, earlier, shim)
}

// unchainManager deals with a manager's hook file that a shim once moved aside,
// and returns the hook and the earlier one as they will be. If the manager has
// written a new one since, the old goes. prek's is put back, since at its next
// install prek would run the shim, and the shim prek.
func (in *Installer) unchainManager(name Name) (slot, earlier hookFile) {
	slot, earlier = in.hook(name, ""), in.hook(name, templates.EarlierSuffix)
	switch writer := earlier.writer(); {
	case writer.name != "" && writer.name == slot.writer().name:
		in.files.Add(earlier.step())
	case writer.runsLegacy && slot.isShim() && !templates.ShimEdited(string(slot.data)):
		in.move(earlier, slot)
		slot.data = earlier.data
	default:
		return slot, earlier
	}
	return slot, hookFile{path: earlier.path}
}

func (in *Installer) hook(name Name, suffix string) hookFile {
	return readHook(filepath.Join(in.dirs.Hooks, name.file()+suffix))
}

// addShim writes errlog's own hook file, and moves aside the one in its place.
func (in *Installer) addShim(ctx context.Context, name Name, slot, earlier hookFile, shim templates.Shim) error {
	if rel, ok := within(in.p.Root, slot.path); ok && safefile.Inside(rel) && !in.mayChange(ctx, rel) {
		return nil
	}
	write, foreign := slot.step(), slot.exists && !slot.isShim()
	if foreign && name.calledIn(string(slot.data)) {
		return nil // the user's own script runs errlog already
	}
	previous := earlier
	if foreign {
		previous, write.Old = slot, nil
	}
	var err error
	if tool := previous.replacedTool(); tool != "" && name.isGate() {
		err = in.retire(tool, name, previous)
		earlier.exists = earlier.exists && foreign
	} else if foreign {
		err, earlier = in.moveAside(slot, earlier), slot
	}
	if err = errors.Join(err, in.keepEdits(slot)); err != nil {
		return err
	}
	shim.Chain, shim.ByName = earlier.exists, earlier.readsItsName()
	write.New = []byte(shim.String())
	if write.Changes() || !slot.runs {
		write.Mode = runnable
	}
	in.files.Add(write)
	return nil
}

// keepEdits saves a copy of a shim that someone has changed, before it goes.
func (in *Installer) keepEdits(f hookFile) error {
	if !f.isShim() || !templates.ShimEdited(string(f.data)) {
		return nil
	}
	name := filepath.Base(f.path) + ".edited-" + digest(f.data)[:8]
	step, err := in.files.File(f.step().Dir, name)
	if err == nil {
		step.New = f.data
		in.Note(fmt.Sprintf("%s had been edited; that version is kept beside it as %s, and does not run", Shown(in.p.Root, f.path), name))
	}
	return err
}

// retire keeps a replaced tool's hook as a backup that no longer runs.
func (in *Installer) retire(tool string, name Name, f hookFile) error {
	in.replaced = append(in.replaced, tool)
	in.Note(fmt.Sprintf("%s's %s hook no longer runs; its backup is %s", tool, name, name.file()+backupSuffix))
	return in.moveAside(f, in.hook(name, backupSuffix))
}

// Replaced reports whether a hook of that tool's gives way to errlog's.
func (in *Installer) Replaced(tool string) bool { return slices.Contains(in.replaced, tool) }

const runnable fs.FileMode = 0o755

func (in *Installer) moveAside(from, to hookFile) error {
	if to.exists && string(to.data) != string(from.data) {
		return hint.Add(fmt.Errorf("cannot move %s aside: %s holds another hook", Shown(in.p.Root, from.path), Shown(in.p.Root, to.path)),
			"delete the one that you no longer need, then try again")
	}
	in.move(from, to)
	return nil
}

func (in *Installer) move(from, to hookFile) {
	step := from.step()
	step.MoveTo = filepath.Base(to.path)
	in.files.Add(step)
}

// RemoveGitHook undoes AddGitHook, and puts back the hook that was there before.
func (in *Installer) RemoveGitHook(ctx context.Context, name Name) error {
	if !in.p.InGit {
		return project.ErrNoGit
	}
	// core.hooksPath may have changed since, which leaves a shim in git's own folder.
	for _, dir := range slices.CompactFunc([]string{in.dirs.Hooks, filepath.Join(in.dirs.Common, "hooks")}, sameFile) {
		_, private := within(in.dirs.Common, dir)
		if rel, inside := within(in.p.Root, dir); private || inside && !in.isShared(ctx, rel+"/"+name.file()) {
			if err := in.removeShims(filepath.Join(dir, name.file()), name); err != nil {
				return err
			}
		}
	}
	return in.removeFromManagers(ctx, name)
}

func (in *Installer) removeShims(path string, name Name) error {
	earlier := readHook(path + templates.EarlierSuffix)
	if !earlier.exists {
		earlier = readHook(path + backupSuffix)
	}
	if writer := earlier.writer().name; writer != "" && writer == readHook(path).writer().name && name != LinkNotes {
		in.files.Add(earlier.step()) // the manager has written it anew
		earlier.exists = false
	}
	for _, suffix := range []string{"", legacySuffix, oldSuffix} {
		slot := readHook(path + suffix)
		ours := slot.isShim() && name.calledIn(string(slot.data))
		if ours {
			if err := in.keepEdits(slot); err != nil {
				return err
			}
		}
		switch vacant := !slot.exists && suffix == "" && name != LinkNotes; {
		case earlier.exists && (ours || vacant):
			in.move(earlier, slot)
			earlier.exists = false
		case ours:
			in.freesPrePush = in.freesPrePush || name == PrePush
			in.files.Add(slot.step())
		}
	}
	return nil
}
