package check

import (
	"context"
	"fmt"
	"os"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text"
)

// Stored returns the message that git will make of a message file's text, under the user's settings.
func Stored(ctx context.Context, p *project.Project, src string, origin gate.Origin) (string, error) {
	cleanup := gate.Cleanup{Origin: origin}
	if p.InGit && cleanup.NeedsSettings(src) {
		set, err := p.Git.Settings(ctx, `^(core\.comment(char|string)|commit\.cleanup)$`)
		if err != nil {
			return "", err
		}
		cleanup.Mode, cleanup.CommentChar, cleanup.CommentString = set["commit.cleanup"], set["core.commentchar"], set["core.commentstring"]
	}
	return cleanup.Stored(src), nil
}

// readMessage returns the message that git will store of a file, or of standard input for "-".
func readMessage(ctx context.Context, p *project.Project, file string, origin gate.Origin) (_ gate.Message, err error) {
	f := os.Stdin
	if file != "-" {
		if f, err = os.Open(file); err != nil {
			return gate.Message{}, fmt.Errorf("cannot read the message: %w", err)
		}
		defer f.Close()
	}
	data, err := safefile.ReadAll(f, file, gate.MaxMessage)
	if err != nil {
		return gate.Message{}, err
	}
	src, err := text.Decode(data)
	if err != nil {
		return gate.Message{}, err
	}
	if os.Getenv("GIT_EDITOR") == ":" {
		origin = gate.Flags
	}
	stored, err := Stored(ctx, p, src, origin)
	return gate.ParseMessage(stored), err
}
