package git

import (
	"context"
)

// SetLocalConfig sets one of the clone's own settings. An empty value unsets it.
func (r Repo) SetLocalConfig(ctx context.Context, key, value string) error {
	args := []string{"config", "--local", "--replace-all", key, value}
	if value == "" {
		args = []string{"config", "--local", "--unset-all", key}
	}
	_, err := r.Run(ctx, args...)
	return err
}

// InIndex reports whether the index has a path, or anything under it.
func (r Repo) InIndex(ctx context.Context, name string) (bool, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--", ":(literal)"+name)
	return len(out) > 0, err
}

// Unignored returns the paths that git add would take.
func (r Repo) Unignored(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
	for _, name := range names {
		args = append(args, ":(literal)"+name)
	}
	out, err := r.Run(ctx, args...)
	return Fields(out), err
}

// MergeAttribute returns the name of the merge driver for a path, or "unspecified".
func (r Repo) MergeAttribute(ctx context.Context, name string) (string, error) {
	out, err := r.Run(ctx, "check-attr", "-z", "merge", "--", name)
	if fields := Fields(out); len(fields) == 3 {
		return fields[2], err
	}
	return "", err
}

// IsBare reports whether the folder is a repository with no work tree.
func (r Repo) IsBare(ctx context.Context) bool {
	answer, _ := r.Line(ctx, "rev-parse", "--is-bare-repository")
	return answer == "true"
}
