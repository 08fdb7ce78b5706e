package safeguard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

// Under init --self-only, git ignores the records. It overwrites an ignored file
// without a word when a commit brings one of the same name, and runs no hook first.
// So each private record has a spare: a hard link, which also follows edits by hand,
// and which keeps the old contents when git replaces the file.
const spares = project.CacheDir + "/private/"

const excludeFile = "info/exclude"

// keepPrivate renews the spares, and rescues the records that git has overwritten or deleted.
func keepPrivate(ctx context.Context, p *project.Project, common string) (notes []string, err error) {
	stale := slices.DeleteFunc(privateRecords(p, common), func(name string) bool { return upToDate(p, name) })
	if len(stale) == 0 {
		return nil, nil
	}
	if _, err := p.Cache(); err != nil {
		return nil, err
	}
	err = p.Files.Locked(func(tx *safefile.Tx) error {
		for _, name := range stale {
			tracked, err := p.Git.InIndex(ctx, name)
			if err != nil {
				return err
			}
			note, err := mend(p, tx, name, tracked)
			if err != nil {
				return err
			}
			if note != "" {
				notes = append(notes, note)
			}
			if tracked {
				_ = share(ctx, p, common, name) // a sandbox makes .git read-only, and the next run outside one does it
			}
		}
		return nil
	})
	return notes, err
}

// privateRecords lists the records that init --self-only has told git to ignore.
func privateRecords(p *project.Project, common string) []string {
	exclusions, _ := os.ReadFile(filepath.Join(common, excludeFile))
	body, selfOnly := block.Hash("errlog").Get(string(exclusions))
	if !selfOnly {
		return nil
	}
	lines := strings.Split(strings.ReplaceAll(body, `\`, ""), "\n")
	log := p.Config.Log
	names := slices.DeleteFunc([]string{log.File, log.Rules, log.Notes, ailog.File}, func(name string) bool { return !slices.Contains(lines, "/"+name) })
	packs, _ := whypack.Paths(p.Files)
	if slices.Contains(lines, "/"+whypack.Dir) {
		return append(names, packs...)
	}
	return append(names, slices.DeleteFunc(packs, func(name string) bool { return !slices.Contains(lines, "/"+name) })...)
}

// upToDate reports whether a record and its spare are one file, or there is nothing to keep.
func upToDate(p *project.Project, name string) bool {
	record, err := os.Lstat(p.Files.Path(name))
	spare, spareErr := os.Lstat(p.Files.Path(spares + name))
	if err != nil {
		return spareErr != nil
	}
	return !record.Mode().IsRegular() || spareErr == nil && os.SameFile(record, spare)
}

// mend brings a record and its spare into line, and says so if git had taken something away.
func mend(p *project.Project, tx *safefile.Tx, name string, tracked bool) (note string, err error) {
	mine, err := tx.Read(spares+name, entry.MaxLog)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	now, err := tx.Read(name, entry.MaxLog)
	gone := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !gone:
		return "", err
	case tracked:
		if note, err = rescue(p, tx, name, mine, now); err != nil {
			return "", err
		}
		return note, tx.Remove(spares + name)
	case gone: // git deletes it on the way back from a branch that tracks it
		if err := tx.Write(name, mine); err != nil {
			return "", err
		}
		note, now = "your private "+name+" was gone, and is back from its spare", mine
	}
	return note, link(tx, name, now)
}

// link makes a record's spare anew. Where the disk has no hard links, it is a copy.
func link(tx *safefile.Tx, name string, contents []byte) error {
	// The copy comes first, so that there is a spare at every moment.
	if err := tx.Cache(spares+name, contents); err != nil {
		return err
	}
	spare, err := tx.Resolve(spares + name)
	if err != nil {
		return err
	}
	_ = os.Remove(spare + ".new")
	if os.Link(tx.Path(name), spare+".new") != nil {
		return nil //nolint:nilerr // the copy serves
	}
	return os.Rename(spare+".new", spare)
}

// rescue puts what git overwrote in the log's folder, where git still ignores it. Entries are found there as before.
func rescue(p *project.Project, tx *safefile.Tx, name string, mine, theirs []byte) (note string, err error) {
	what, base := "your private version is", fmt.Sprintf("private-%08x", uint32(xxhash.Sum64(mine)))
	if name == p.Config.Log.File {
		lost := lostEntries(name, mine, theirs)
		what, mine = "your private entries are", []byte(strings.Join(lost, "\n"))
		base += ".txt"
	} else {
		base += "-" + path.Base(name) + ".saved"
	}
	if bytes.Contains(theirs, mine) {
		return "", nil
	}
	folder := p.Config.Log.Dir()
	ignored, err := tx.ReadText(folder+"/.gitignore", entry.MaxLog)
	if err != nil {
		return "", err
	}
	if !strings.Contains(ignored, "/private-*") {
		if err := tx.Write(folder+"/.gitignore", []byte("/.gitignore\n/private-*\n"+ignored)); err != nil {
			return "", err
		}
	}
	saved := folder + "/" + base
	return fmt.Sprintf("git has replaced %s with the team's; %s in %s, which git ignores (git add -f %s shares it)",
		name, what, saved, text.ShellQuote(saved)), tx.Write(saved, mine)
}

// lostEntries gives the text of each of my entries that their log lacks word for word.
// One of theirs that is only alike was written by someone else, and has other facts.
func lostEntries(name string, mine, theirs []byte) []string {
	parse := func(data []byte) entry.Log {
		src, _ := text.Decode(data)
		return entry.Log{entry.Parse(name, src)}
	}
	kept := map[string]bool{}
	for e := range parse(theirs).All() {
		kept[text.Line(e.Text())] = true
	}
	var lost []string
	for e := range parse(mine).All() {
		if !kept[text.Line(e.Text())] {
			lost = append(lost, strings.TrimRight(e.Text(), "\r\n")+"\n")
		}
	}
	return lost
}

// share takes a record that the team now has off the list of ignored files. With the
// log goes its folder, or git would leave each new entry there out of every commit.
// The entries that are in it already stay private.
func share(ctx context.Context, p *project.Project, common, name string) error {
	return safefile.Dir(common).Update(excludeFile, entry.MaxLog, func(old []byte) ([]byte, error) {
		fence := block.Hash("errlog")
		body, _ := fence.Get(string(old))
		var kept []string
		for line := range strings.Lines(body) {
			switch listed := strings.Trim(strings.ReplaceAll(line, `\`, ""), "/\r\n"); {
			case listed == name:
			case listed == p.Config.Log.Dir() && name == p.Config.Log.File, listed == whypack.Dir && whypack.IsPath(name):
				inside, err := p.Git.Run(ctx, "ls-files", "-z", "--others", "--", listed)
				if err != nil {
					return nil, err
				}
				for _, file := range git.Fields(inside) {
					kept = append(kept, "/"+file)
				}
			default:
				kept = append(kept, strings.TrimSpace(line))
			}
		}
		edited, err := fence.Set(string(old), strings.Join(kept, "\n"))
		return []byte(edited), err
	})
}
