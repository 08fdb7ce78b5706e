package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/format/host"
)

const (
	agentsFile = "AGENTS.md"
	importLine = "@" + agentsFile
)

// ErrorsFence marks the instructions about the error log.
func ErrorsFence() block.Fence { return block.Markdown("errlog") }

// DecisionsFence marks the instructions about decisions.
func DecisionsFence() block.Fence { return block.Markdown("errlog-why") }

// Instruct puts a marked block of words where each host reads its instructions.
func Instruct(ctx context.Context, in *hooks.Installer, hosts []hooks.Host, fence block.Fence, words string) error {
	errs := []error{instructAll(ctx, in, fence, words)}
	for _, h := range hosts {
		errs = append(errs, instructHost(ctx, in, h, fence, words))
	}
	return errors.Join(errs...)
}

func instructHost(ctx context.Context, in *hooks.Installer, h hooks.Host, fence block.Fence, words string) error {
	reads := host.Named(h.Name).Instructions
	file := reads.File
	switch {
	case reads.Override != "" && in.Exists(reads.Override):
		file = reads.Override
	case reads.Personal != "" && in.SelfOnly:
		file = reads.Personal
	case file == "":
		return nil
	}
	imports := reads.Imports && !in.SelfOnly
	return in.Edit(ctx, file, func(old string) (string, error) {
		switch {
		case imports && (strings.Contains(old, importLine) || strings.Contains(old, "@./"+agentsFile)):
			return old, nil
		case imports && old == "":
			// A host that finds its own file ignores AGENTS.md, so the new file imports it.
			// The import serves every block there, so only a full uninstall removes it.
			return setWords(ErrorsFence(), old, importLine)
		}
		return setWords(fence, old, words)
	})
}

// instructAll writes to the file that most hosts read.
func instructAll(ctx context.Context, in *hooks.Installer, fence block.Fence, words string) error {
	return in.Edit(ctx, agentsFile, func(old string) (string, error) { return setWords(fence, old, words) })
}

// setWords writes the block, unless it differs only in layout. Otherwise each
// teammate's init would undo a Markdown formatter's work. The blank lines
// beside the markers are those that a formatter would add.
func setWords(fence block.Fence, old, words string) (string, error) {
	plain := func(s string) []string { return strings.Fields(strings.ReplaceAll(s, "\n* ", "\n- ")) }
	if body, _ := fence.Get(old); slices.Equal(plain(body), plain(words)) && strings.HasPrefix(body, "\n") {
		return old, nil
	}
	return fence.Set(old, "\n"+strings.TrimSpace(words)+"\n\n")
}

// Uninstruct takes a marked block out of every file of instructions.
func Uninstruct(ctx context.Context, in *hooks.Installer, fence block.Fence) error {
	errs := []error{in.Strip(ctx, agentsFile, fence.Remove)}
	for _, h := range host.Installable() {
		for _, file := range []string{h.Instructions.File, h.Instructions.Override, h.Instructions.Personal} {
			if file != "" {
				errs = append(errs, in.Strip(ctx, file, fence.Remove))
			}
		}
	}
	return errors.Join(errs...)
}
