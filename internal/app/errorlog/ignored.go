package errorlog

import (
	"context"
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/text"
)

// FolderIgnored reports whether git would leave new entries out of every commit,
// though it takes the main file. The usual cause is *.d, for a C compiler's output.
func FolderIgnored(ctx context.Context, p *project.Project) bool {
	// If git cannot say, the entry is written all the same.
	if entries, _ := p.Git.Ignores(ctx, p.Config.Log.Dir()+"/2027-01-02-entry.txt"); !entries {
		return false
	}
	private, err := p.Git.Ignores(ctx, p.Config.Log.File)
	return err == nil && !private
}

// Unignore returns a .gitignore that lets git see the entries in a folder.
func Unignore(gitignore, folder string) string {
	eol := block.LineEnd(gitignore)
	pattern := "!/" + strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`).Replace(folder) + "/"
	lines := "# errlog's entries" + eol + pattern + eol + pattern + "*.txt" + eol
	switch {
	case strings.HasSuffix(gitignore, lines):
		return gitignore
	case gitignore != "" && !strings.HasSuffix(gitignore, "\n"):
		return gitignore + eol + lines
	}
	return gitignore + lines
}

// unignoreFolder mends .gitignore for a project that chose to split its log, or to ignore *.d, after init.
func unignoreFolder(ctx context.Context, p *project.Project) (changed bool, err error) {
	if !p.Config.Log.Split || !p.InGit || !FolderIgnored(ctx, p) {
		return false, nil
	}
	err = p.Files.Update(".gitignore", config.MaxSize, func(old []byte) ([]byte, error) {
		src, err := text.Decode(old)
		return []byte(Unignore(src, p.Config.Log.Dir())), err
	})
	if err != nil {
		return false, fmt.Errorf("git ignores %s, so the entry would never be committed: %w", p.Config.Log.Dir(), err)
	}
	return true, nil
}
