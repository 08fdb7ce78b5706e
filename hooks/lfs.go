package hooks

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/templates"
)

// Git LFS uploads its objects from a pre-push hook, which it installs only where
// there is none. Were errlog's there first, a push would leave the objects behind.

// PushLFS does the job of Git LFS's pre-push hook, if the clone has LFS objects
// and no other hook does it. It takes the arguments and the input that git gave.
func PushLFS(ctx context.Context, root, remote, url, refs string, stderr io.Writer) error {
	p := projectAt(root)
	if remote == "" || refs == "" || !hasLFSObjects(ctx, p) || pushesLFS(ctx, p) {
		return nil
	}
	if !isProgram("git-lfs") {
		if !strings.Contains(readText(p, attributesFile), "filter=lfs") {
			return nil // the objects are left over from a time when the project used LFS
		}
		return hint.New("this repository uses Git LFS, and the push would leave its objects behind", "install git-lfs, or put it on PATH")
	}
	// Not through the git package: the user should see the upload's progress.
	cmd := exec.CommandContext(ctx, "git", "lfs", "pre-push", remote, url)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Root, strings.NewReader(refs), stderr, stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("cannot upload the Git LFS objects: %w", err)
	}
	return nil
}

func hasLFSObjects(ctx context.Context, p *project.Project) bool {
	common, err := p.CommonDir()
	if err != nil {
		return false
	}
	objects, _ := os.ReadDir(filepath.Join(common, "lfs", "objects"))
	if len(objects) > 0 || !isProgram("git-lfs") {
		return len(objects) > 0
	}
	elsewhere, _ := p.Git.Line(ctx, "config", "lfs.storage")
	return elsewhere != "" && strings.Contains(readText(p, attributesFile), "filter=lfs")
}

// pushesLFS reports whether one of the scripts that run at a push calls Git LFS.
// lefthook may do so too, but can be told not to; a second upload sends nothing.
func pushesLFS(ctx context.Context, p *project.Project) bool {
	dirs, err := p.Dirs(ctx)
	if err != nil {
		return false
	}
	hook := readHook(filepath.Join(dirs.Hooks, PrePush.file()))
	if earlier := readHook(hook.path + templates.EarlierSuffix); earlier.runs && hook.has(templates.EarlierSuffix) {
		hook = earlier
	}
	return callsLFS(string(hook.data))
}

func callsLFS(script string) bool {
	for line := range strings.Lines(script) {
		if strings.HasPrefix(line, "git lfs pre-push ") {
			return true
		}
	}
	return false
}

// handBackLFS has Git LFS install its own hook, once errlog's is out of the way.
func (in *Installer) handBackLFS(ctx context.Context) {
	if in.hook(PrePush, "").exists || !hasLFSObjects(ctx, in.p) {
		return
	}
	if _, err := in.p.Git.Run(ctx, "lfs", "update"); err != nil {
		in.Note("errlog's hook uploaded the Git LFS objects; run git lfs update before you push again")
	}
}
