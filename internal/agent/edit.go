package agent

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/why"
)

// edited returns the files of an edit, from the root of the project that holds
// the first. That need not be the project in which the agent was started.
func (h *handler) edited() (*project.Project, []string, error) {
	p, err := project.Open(filepath.Dir(h.Edits[0].Path), h.log)
	if err != nil {
		return nil, nil, err
	}
	var files []string
	for _, edit := range h.Edits {
		if file, err := p.Rel(edit.Path); err == nil && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return p, files, nil
}

func (h *handler) aboutEdited(ctx context.Context) (string, error) {
	p, files, err := h.edited()
	if err != nil {
		return "", err
	}
	return h.about(ctx, p, files, recall.Budget)
}

func (h *handler) afterEdit(ctx context.Context) (string, error) {
	if h.Outcome == host.Failed {
		return "", nil
	}
	p, files, err := h.edited()
	if err != nil {
		return "", err
	}
	told, err := h.relapse(ctx, p, files)
	if h.Host.InformsBeforeTool {
		return told, err
	}
	about, aboutErr := h.about(ctx, p, files, recall.Budget-utf8.RuneCountInString(told))
	return told + about, errors.Join(err, aboutErr)
}

// relapse tells, once, that an edit undoes a logged fix or adds a forbidden
// line, which the agent would otherwise first hear when it commits.
func (h *handler) relapse(ctx context.Context, p *project.Project, files []string) (string, error) {
	if !p.InGit || len(files) == 0 {
		return "", nil
	}
	v, err := check.Worktree(ctx, p, nil, files...)
	if err != nil || v.OK() && len(v.Warnings) == 0 {
		return "", unlessNoLog(err)
	}
	verdict := strings.TrimSpace(text.Clean(v.Text("")))
	s := h.session(p)
	if s.heard(verdict) {
		return "", nil
	}
	const room = recall.Budget * 2 / 3 // the file's records may follow
	return text.Clip("errlog: the edit was made, but the commit gate would say this of it:\n"+verdict, room) + "\n", s.remember([]string{verdict})
}

// about tells the records on those files that the session has not heard about.
func (h *handler) about(ctx context.Context, p *project.Project, files []string, budget int) (string, error) {
	s := h.session(p)
	files = slices.DeleteFunc(slices.Clone(files), s.heard)
	if len(files) == 0 {
		return "", nil
	}
	m := recall.Open(ctx, p)
	defer m.Close()
	m.Hurried = true
	kinds := []record.Kind{record.Error, record.Decision}
	if why.IsOff(p) {
		kinds = kinds[:1]
	}
	found := m.About(ctx, files, kinds...)
	if found.Len() == 0 {
		return "", unread(m)
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = text.Line(file)
	}
	list := text.Clip(text.ShellJoin(names), 120)
	told := found.Within(budget, "on record about "+list, "errlog context "+list)
	return told, errors.Join(unread(m), s.remember(files))
}

// unread is the first of the files or lines that could not be read.
func unread(m *recall.Memory) error {
	if warnings := m.Warnings(); len(warnings) > 0 {
		return errors.New(warnings[0])
	}
	return nil
}
