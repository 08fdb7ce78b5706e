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
	patterns, sparse := r.sparsePatterns()
	if !sparse {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return folder == "." || hasFolder(patterns, folder) // the root's own files are in every cone
	})
	if len(missing) == 0 {
		return nil
	}
	_, err := r.Run(ctx, append([]string{"sparse-checkout", "add", "--"}, missing...)...)
	return err
}

// HiddenAtRoot lists those of the root's files that git tracks, and that a sparse checkout
// leaves out. Only patterns that are no cone can do that, so it mostly runs nothing.
func (r Repo) HiddenAtRoot(ctx context.Context, files ...string) ([]string, error) {
	patterns, sparse := r.sparsePatterns()
	if !sparse || strings.HasPrefix(patterns, "/*\n") {
		return nil, nil
	}
	out, err := r.Run(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z", "-t", "--"}, files...)...)
	var hidden []string
	for _, line := range Fields(out) {
		if name, skipped := strings.CutPrefix(line, "S "); skipped {
			hidden = append(hidden, name)
		}
	}
	return hidden, err
}

func (r Repo) sparsePatterns() (patterns string, sparse bool) {
	own, common := r.Folders()
	data, err := os.ReadFile(filepath.Join(own, "info", "sparse-checkout"))
	return string(data), err == nil && isSparse(own, common)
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
