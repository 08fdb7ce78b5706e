package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CommitOneFile makes a commit that changes one file of parent, through a
// scratch index. It moves no ref, and returns "" when the file is the same.
func (r Repo) CommitOneFile(ctx context.Context, parent, name string, data []byte, message string) (string, error) {
	blob, err := r.Input(ctx, bytes.NewReader(data), "hash-object", "-w", "--stdin", "--path", name)
	if err != nil {
		return "", err
	}
	id := string(bytes.TrimSpace(blob))
	if old, err := r.Resolve(ctx, parent+":"+name); err != nil || id == old {
		return "", err
	}
	dir, err := os.MkdirTemp("", "errlog-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	scratch := Repo{Dir: r.Dir, Env: append(slices.Clone(r.Env), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))}
	var tree string
	for _, args := range [][]string{{"read-tree", parent}, {"update-index", "--add", "--cacheinfo", "100644", id, name}, {"write-tree"}} {
		if tree, err = scratch.Line(ctx, append([]string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"}, args...)...); err != nil {
			return "", err
		}
	}
	args := []string{"commit-tree", tree, "-p", parent, "-m", message}
	// commit-tree does not read this setting itself.
	if sign, _ := r.Line(ctx, "config", "--type=bool", "commit.gpgsign"); sign == "true" {
		args = append(args, "-S")
	}
	return r.Line(ctx, args...)
}

// EverAdded returns the rest of each line that starts with prefix, and that one
// of the commits that revs select added to a file in folder.
func (r Repo) EverAdded(ctx context.Context, folder, prefix string, revs ...string) (found []string, err error) {
	log := []string{"log", "--no-show-signature", "--no-follow", "--format=", "-p", "--root", "-U0", "--text", "--no-color", "--no-ext-diff", "--no-textconv"}
	err = r.Stream(ctx, nil, func(out *bufio.Reader) error {
		for {
			line, err := out.ReadString('\n')
			if rest, ok := strings.CutPrefix(line, "+"+prefix); ok {
				found = append(found, strings.TrimSpace(rest))
			}
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}, slices.Concat(log, revs, []string{"--", folder})...)
	return found, err
}
