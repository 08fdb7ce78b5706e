package worknotes

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

const defaultSettings = `# Settings of the work log. Commit this file.
[ailog]
storage = "cache"        # or "inline", to commit the vectors with the notes
model = "voyage-code-3"  # used only where VOYAGE_API_KEY is set
dimensions = 1024
`

// Step is what Init did to one file.
type Step struct {
	Path   string `json:"path"`
	Action string `json:"action"` // created, updated or kept
}

// Init makes the log and its settings, and tells git how to treat them. What is there already is kept.
func Init(p *project.Project) ([]Step, error) {
	var steps []Step
	err := p.Files.Locked(func(tx *safefile.Tx) error {
		step := func(path, action string, err error) error {
			steps = append(steps, Step{path, action})
			return err
		}
		err := errors.Join(step(create(tx, ailog.File, "")), step(create(tx, ailog.SettingsFile, defaultSettings)))
		if err != nil || !p.InGit {
			return err
		}
		return errors.Join(
			// The cache is ailog's, for those in the team who still run it.
			step(addPattern(tx, ".gitignore", ".ailog.cache/")),
			// Union is safe where a record is one line, and needs no setup in a clone.
			step(addPattern(tx, ".gitattributes", "/"+ailog.File+" merge=union")),
		)
	})
	return steps, err
}

func create(tx *safefile.Tx, name, content string) (path, action string, err error) {
	if _, err := os.Lstat(tx.Path(name)); !errors.Is(err, fs.ErrNotExist) {
		return name, "kept", err
	}
	return name, "created", tx.Write(name, []byte(content))
}

// addPattern appends line to one of git's pattern files, unless a line there says as much.
func addPattern(tx *safefile.Tx, name, line string) (path, action string, err error) {
	content, err := tx.ReadText(name, config.MaxSize)
	if err != nil {
		return name, "", err
	}
	want := strings.Fields(line)
	for existing := range strings.Lines(content) {
		have := strings.Fields(existing)
		if len(have) > 0 && strings.Trim(have[0], "/") == strings.Trim(want[0], "/") &&
			(len(want) == 1 || strings.Contains(existing, "merge")) {
			return name, "kept", nil
		}
	}
	eol := block.LineEnd(content)
	if content == "" {
		return name, "created", tx.Write(name, []byte(line+eol))
	}
	if !strings.HasSuffix(content, "\n") {
		line = eol + line
	}
	return name, "updated", tx.Append(name, []byte(line+eol))
}
