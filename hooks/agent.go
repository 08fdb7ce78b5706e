package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/edit/jsonc"
	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/templates"
)

func isOurHandler(handler string) bool {
	command := gjson.Get(handler, "command").Str
	return strings.Contains(command, "errlog") && strings.Contains(command, " hook agent")
}

// isPlain reports whether a command is known to do nothing but call errlog.
func (h Host) isPlain(command string) bool {
	return slices.Contains([]string{templates.AgentCommand(h.Name), "errlog hook agent", "errlog hook agent --host " + h.Name}, command)
}

// command returns errlog's command for an event, or "".
func command(doc *jsonc.Doc, e host.Hook) string {
	for _, element := range gjson.Parse(doc.Get("hooks", e.Name)).Array() {
		for _, handler := range append(element.Get("hooks").Array(), element) {
			if isOurHandler(handler.Raw) {
				return handler.Get("command").Str
			}
		}
	}
	return ""
}

// AddAgent has a host call errlog at a set of events. An entry that is there
// already keeps its matcher and timeout.
func (in *Installer) AddAgent(ctx context.Context, h Host, set Events) error {
	if in.p.InGit {
		if _, err := in.recordProgram(); err != nil {
			return err
		}
	}
	file := h.row.Settings
	if in.SelfOnly && h.row.Personal != "" {
		file = h.row.Personal
	}
	installed, err := h.installed(in.p)
	if err != nil {
		return err
	}
	return in.Edit(ctx, file, func(old string) (string, error) {
		return editJSON(old, func(doc *jsonc.Doc) error {
			for _, e := range h.row.Hooks() {
				if !set.has(e) || h.isPlain(installed[e.Name]) || h.isPlain(command(doc, e)) {
					continue
				}
				if err := h.add(doc, e); err != nil {
					return err
				}
				if h.row.Trust != "" {
					in.Note(h.row.Trust)
				}
			}
			return nil
		})
	})
}

func (h Host) add(doc *jsonc.Doc, e host.Hook) error {
	if h.row.Flat {
		if err := doc.Add("1", "version"); err != nil {
			return err
		}
	}
	doc.DeleteElements(isOurHandler, "hooks", "hooks", e.Name)
	return doc.Append(h.entry(e), "hooks", e.Name)
}

// RemoveAgent undoes AddAgent.
func (in *Installer) RemoveAgent(ctx context.Context, h Host, set Events) error {
	var errs []error
	for _, file := range h.row.Files() {
		errs = append(errs, in.Strip(ctx, file, func(old string) (string, error) {
			return editJSON(old, func(doc *jsonc.Doc) error {
				had := doc.Get("hooks") != ""
				for _, e := range h.row.Hooks() {
					if set.has(e) {
						doc.DeleteElements(isOurHandler, "hooks", "hooks", e.Name)
					}
				}
				if had && doc.Get() == `{"version":1}` {
					doc.Delete("version")
				}
				return nil
			})
		}))
	}
	return errors.Join(errs...)
}

// installed returns errlog's command for each event that has one.
func (h Host) installed(p *project.Project) (map[string]string, error) {
	commands := map[string]string{}
	for _, file := range h.row.Files() {
		if !mentionsErrlog(p, file) {
			continue
		}
		doc, err := jsonc.Parse(readText(p, file))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, e := range h.row.Hooks() {
			if c := command(doc, e); c != "" {
				commands[e.Name] = c
			}
		}
	}
	return commands, nil
}

// Has reports whether a host calls errlog at any of a set of events.
func (h Host) Has(root string, set Events) bool {
	installed, _ := h.installed(projectAt(root))
	return slices.ContainsFunc(h.row.Hooks(), func(e host.Hook) bool { return set.has(e) && installed[e.Name] != "" })
}

// disabledBy returns the file that turns all of a host's hooks off, if one does.
func (h Host) disabledBy(p *project.Project) string {
	for _, file := range slices.Backward(h.row.Files()) {
		if doc, err := jsonc.Parse(readText(p, file)); err == nil && doc.Get("disableAllHooks") != "" {
			if doc.Get("disableAllHooks") == "true" {
				return file
			}
			break
		}
	}
	return ""
}
