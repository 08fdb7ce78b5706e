package errorlog

import (
	"errors"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/why/packlint"
	"github.com/errlog-dev/errlog/lint"
)

// Lint checks the log and the why-packs, and the other records for secrets. It counts the log's
// entries. A project may keep packs alone.
func Lint(p *project.Project) (findings []lint.Finding, entries int, err error) {
	packs, err := whypack.Paths(p.Files)
	if err != nil {
		return nil, 0, err
	}
	log, err := Load(p)
	if err != nil && (!errors.Is(err, ErrNoLog) || len(packs) == 0 || Expected(p)) {
		return nil, 0, err
	}
	findings = lint.Check(log, p.Config.Log.Statuses)
	for _, path := range packs {
		src, err := p.Files.ReadText(path, whypack.MaxSize)
		if err != nil {
			return nil, 0, err
		}
		findings = append(findings, packlint.Check(path, src)...)
	}
	for _, path := range []string{p.Config.Log.Rules, p.Config.Log.Notes, ailog.File} {
		src, err := p.Files.ReadText(path, entry.MaxLog)
		if err != nil {
			findings = append(findings, lint.Finding{Rule: "secret", Severity: lint.Warning, File: path, Line: 1, Message: "not checked for secrets: " + err.Error()})
		}
		findings = append(findings, lint.Secrets(path, src)...)
	}
	return findings, log.Len(), nil
}
