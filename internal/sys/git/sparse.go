package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WidenSparse adds folders to a sparse checkout that leaves them out. Git would otherwise
// keep their files off the disk, where a writer takes them for new, and refuse to stage them.
// It runs nothing unless there is a folder to add.
func (r Repo) WidenSparse(ctx context.Context, folders ...string) error {
	own, common := r.Folders()
	patterns, err := os.ReadFile(filepath.Join(own, "info", "sparse-checkout"))
	if err != nil || !isSparse(own, common) {
		return nil //nolint:nilerr // no patterns, no sparse checkout
	}
	missing := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return folder == "." || hasFolder(string(patterns), folder) // the root's own files are in every cone
	})
	if len(missing) == 0 {
		return nil
	}
	_, err = r.Run(ctx, append([]string{"sparse-checkout", "add", "--"}, missing...)...)
	return err
}

// hasFolder reports whether the patterns name a folder, or take in all of a folder above it.
func hasFolder(patterns, folder string) bool {
	lines := strings.Split(patterns, "\n")
	return slices.ContainsFunc(lines, func(line string) bool {
		name := strings.Trim(line, "/")
		return name == folder || strings.HasPrefix(folder, name+"/") && !slices.Contains(lines, "!"+line+"*/")
	})
}

// isSparse reads the setting as git writes it. The patterns stay behind when it is switched off.
func isSparse(own, common string) bool {
	for _, file := range []string{filepath.Join(own, "config.worktree"), filepath.Join(common, "config")} {
		settings, _ := os.ReadFile(file)
		if _, value, ok := strings.Cut(strings.ToLower(string(settings)), "\tsparsecheckout = "); ok {
			return strings.HasPrefix(value, "true")
		}
	}
	return false
}
