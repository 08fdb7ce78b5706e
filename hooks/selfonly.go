package hooks

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const excludeFile = "info/exclude"

// fence marks errlog's lines in scripts and in git's own files.
func fence() block.Fence { return block.Hash("errlog") }

// Exclude has git ignore a path from the root in a SelfOnly clone. Files that
// the Installer creates need no such call.
func (in *Installer) Exclude(name string) { in.excluded = append(in.excluded, name) }

// planExclusions brings the block in .git/info/exclude up to date.
func (in *Installer) planExclusions() error {
	if !in.SelfOnly || in.removing {
		return nil
	}
	in.wanted[keySelfOnly] = "true"
	names := slices.Clone(in.excluded)
	for _, step := range in.files.Steps() {
		name, _ := within(in.p.Root, step.Dir.Path(step.Name))
		if step.Old == nil && safefile.Inside(name) {
			names = append(names, name)
		}
	}
	return in.editExclusions(func(lines []string) []string {
		for _, name := range names {
			if line := anchored(name); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
		return lines
	})
}

// Share lets git see the files that an earlier self-only setup left behind.
func (in *Installer) Share() error {
	return in.editExclusions(func([]string) []string { return nil })
}

// pruneExclusions keeps ignoring only what stays on disk. Private records must
// not turn up in the next commit just because errlog has gone.
func (in *Installer) pruneExclusions() error {
	gone := map[string]bool{}
	for _, step := range in.files.Steps() {
		gone[step.Dir.Path(step.Name)] = step.New == nil && step.MoveTo == ""
	}
	return in.editExclusions(func(lines []string) []string {
		return slices.DeleteFunc(lines, func(line string) bool {
			path := in.p.Files.Path(strings.ReplaceAll(line, `\`, ""))
			return gone[path] || !exists(path)
		})
	})
}

func (in *Installer) editExclusions(edit func(lines []string) []string) error {
	return in.editGitFile(excludeFile, func(old string) (string, error) {
		body, _ := fence().Get(old)
		lines := edit(strings.FieldsFunc(body, func(r rune) bool { return r == '\n' }))
		if len(lines) == 0 {
			return fence().Remove(old)
		}
		return fence().Set(old, strings.Join(lines, "\n"))
	})
}

// anchored is the gitignore pattern for exactly one path from the root.
func anchored(name string) string {
	return "/" + strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
}
