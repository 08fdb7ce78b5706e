package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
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
	return slices.Contains([]string{
		templates.AgentCommand(h.Name), templates.OldAgentCommand(h.Name), "errlog hook agent", "errlog hook agent --host " + h.Name,
	}, command)
}

// findHandler returns the path of errlog's handler for an event, and its command, or "".
func findHandler(doc *jsonc.Doc, event string) (path []string, command string) {
	for i, element := range gjson.Parse(doc.Get("hooks", event)).Array() {
		path = []string{"hooks", event, strconv.Itoa(i)}
		if isOurHandler(element.Raw) {
			return path, element.Get("command").Str
		}
		for j, handler := range element.Get("hooks").Array() {
			if isOurHandler(handler.Raw) {
				return append(path, "hooks", strconv.Itoa(j)), handler.Get("command").Str
			}
		}
	}
	return nil, ""
}

// AddAgent has a host call errlog at a set of events. An entry that is there
// already keeps its timeout, and a matcher that the user has changed.
func (in *Installer) AddAgent(ctx context.Context, h Host, set Events) error {
	if !isProgram("errlog") {
		in.Note("agents and their hooks need errlog on PATH")
	}
	if h.row.Plugin {
		return in.Edit(ctx, h.row.Settings, func(old string) (string, error) {
			if h.isOurPlugin(old) {
				return old, nil
			}
			return templates.AgentPlugin(h.Name), nil
		})
	}
	installed, err := h.installed(in.p)
	if err != nil {
		return err
	}
	target := h.row.Settings
	if in.SelfOnly && h.row.Personal != "" {
		target = h.row.Personal
	}
	for _, file := range h.row.Files() {
		if file != target && (in.SelfOnly || !mentionsErrlog(in.p, file)) {
			continue
		}
		err := in.Edit(ctx, file, func(old string) (string, error) {
			edited, err := editJSON(old, func(doc *jsonc.Doc) error {
				var errs []error
				for _, hook := range h.row.Hooks() {
					_, command := findHandler(doc, hook.Name)
					if file == target && set.has(hook) && !h.isPlain(installed[hook.Name]) && !h.isPlain(command) {
						errs = append(errs, h.add(doc, hook))
					}
					errs = append(errs, h.upgrade(doc, hook))
				}
				return errors.Join(errs...)
			})
			if edited != old && h.row.Trust != "" {
				in.Note(h.row.Trust)
			}
			return edited, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (h Host) add(doc *jsonc.Doc, hook host.Hook) error {
	if h.row.Flat {
		if err := doc.Add("1", "version"); err != nil {
			return err
		}
	}
	doc.DeleteElements(isOurHandler, "hooks", "hooks", hook.Name)
	return doc.Append(h.entry(hook), "hooks", hook.Name)
}

// upgrade rewrites a handler of errlog 0.1.0 in place. That one also finds an
// errlog which is not on PATH, so it stays while the new one would find none.
func (h Host) upgrade(doc *jsonc.Doc, hook host.Hook) error {
	path, command := findHandler(doc, hook.Name)
	if command != templates.OldAgentCommand(h.Name) || !isProgram("errlog") {
		return nil
	}
	doc.Delete(append(path, "bash")...)
	doc.Delete(append(path, "powershell")...)
	if err := doc.Replace(templates.JSONString(templates.AgentCommand(h.Name)), append(path, "command")...); err != nil {
		return err
	}
	groupPath := path[:3]
	group := gjson.Parse(doc.Get(groupPath...))
	// A wider matcher must not apply to the user's own handlers in the group.
	if hook.OldMatcher == "" || group.Get("matcher").Str != hook.OldMatcher || len(group.Get("hooks").Array()) > 1 {
		return nil
	}
	return doc.Replace(templates.JSONString(hook.Matcher), append(groupPath, "matcher")...)
}

// isOurPlugin allows for a formatter, which changes space, quotes and punctuation.
func (h Host) isOurPlugin(source string) bool {
	plain := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", `"`, "", "'", "", ";", "", ",", "", "(", "", ")", "")
	return plain.Replace(source) == plain.Replace(templates.AgentPlugin(h.Name))
}

// RemoveAgent undoes AddAgent.
func (in *Installer) RemoveAgent(ctx context.Context, h Host, set Events) error {
	var errs []error
	for _, file := range h.row.Files() {
		errs = append(errs, in.Strip(ctx, file, func(old string) (string, error) {
			switch {
			case !h.row.Plugin:
				return editJSON(old, func(doc *jsonc.Doc) error { return h.remove(doc, set) })
			case set&Memory != 0:
				return "", nil
			}
			return old, nil
		}))
	}
	return errors.Join(errs...)
}

func (h Host) remove(doc *jsonc.Doc, set Events) error {
	had := doc.Get("hooks") != ""
	for _, hook := range h.row.Hooks() {
		if set.has(hook) {
			doc.DeleteElements(isOurHandler, "hooks", "hooks", hook.Name)
		}
	}
	if had && doc.Get() == `{"version":1}` {
		doc.Delete("version")
	}
	return nil
}

// installed returns errlog's command for each event that has one.
func (h Host) installed(p *project.Project) (map[string]string, error) {
	commands := map[string]string{}
	for _, file := range h.row.Files() {
		if !mentionsErrlog(p, file) {
			continue
		}
		source := readText(p, file)
		if h.row.Plugin {
			return h.pluginCommands(source), nil
		}
		doc, err := jsonc.Parse(source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for _, event := range h.row.Events {
			if _, command := findHandler(doc, event); command != "" {
				commands[event] = command
			}
		}
	}
	return commands, nil
}

// pluginCommands is installed for a plugin. A changed one counts as a command that errlog did not write.
func (h Host) pluginCommands(source string) map[string]string {
	command := "a changed plugin"
	if h.isOurPlugin(source) {
		command = templates.AgentCommand(h.Name)
	}
	commands := map[string]string{}
	for _, event := range h.row.Events {
		commands[event] = command
	}
	return commands
}

// Has reports whether a host calls errlog at any of a set of events.
func (h Host) Has(root string, set Events) bool {
	installed, _ := h.installed(projectAt(root))
	return slices.ContainsFunc(h.row.Hooks(), func(hook host.Hook) bool { return set.has(hook) && installed[hook.Name] != "" })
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
