package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/edit/block"
)

const (
	agentsFile = "AGENTS.md"
	// Codex reads this one in place of AGENTS.md.
	overrideFile = "AGENTS.override.md"
	// Claude Code reads this one too, and people leave it uncommitted.
	personalFile = "CLAUDE.local.md"
	importLine   = "@" + agentsFile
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
	file := h.Instructions
	switch {
	case h.Name == "codex" && in.Exists(overrideFile):
		file = overrideFile
	case h.Name == "claude" && in.SelfOnly:
		file = personalFile
	case file == "":
		return nil
	}
	imports := (file == "CLAUDE.md" || file == "GEMINI.md") && !in.SelfOnly
	return in.Edit(ctx, file, func(old string) (string, error) {
		switch {
		case imports && (strings.Contains(old, importLine) || strings.Contains(old, "@./"+agentsFile)):
			return old, nil
		case imports && old == "":
			// The new file would otherwise hide what AGENTS.md says. The
			// import serves every block there, so it stays until errlog goes.
			return ErrorsFence().Set(old, importLine)
		}
		return setWords(fence, old, words)
	})
}

// instructAll writes to the file that most hosts read.
func instructAll(ctx context.Context, in *hooks.Installer, fence block.Fence, words string) error {
	return in.Edit(ctx, agentsFile, func(old string) (string, error) { return setWords(fence, old, words) })
}

// setWords leaves a block that a Markdown formatter has only laid out anew, or
// each teammate's init would undo the formatter's work.
func setWords(fence block.Fence, old, words string) (string, error) {
	plain := func(s string) []string { return strings.Fields(strings.ReplaceAll(s, "\n* ", "\n- ")) }
	if body, _ := fence.Get(old); slices.Equal(plain(body), plain(words)) {
		return old, nil
	}
	return fence.Set(old, words)
}

// Uninstruct takes a marked block out of every file of instructions.
func Uninstruct(ctx context.Context, in *hooks.Installer, fence block.Fence) error {
	files := []string{agentsFile, overrideFile, personalFile}
	for _, h := range hooks.Hosts() {
		if h.Instructions != "" {
			files = append(files, h.Instructions)
		}
	}
	var errs []error
	for _, file := range files {
		errs = append(errs, in.RemoveBlock(ctx, file, fence))
	}
	return errors.Join(errs...)
}
