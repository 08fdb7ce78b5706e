package host

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/agent/guard"
	"github.com/errlog-dev/errlog/internal/agent/shell"
	"github.com/errlog-dev/errlog/internal/text"
)

// tool is what is known of a tool by its name. Some hosts ignore a hook's
// matcher, so every other tool's calls arrive too.
type tool struct {
	shell, edit bool
	whole       bool // it replaces or deletes the whole file
	vscode      bool // only VS Code has it
}

func toolOf(name string) tool {
	switch strings.ToLower(name) {
	case "bash", "powershell", "shell", "run_shell_command", "exec_command":
		return tool{shell: true}
	case "run_in_terminal", "runterminalcommand":
		return tool{shell: true, vscode: true}
	case "write", "write_file", "create", "delete":
		return tool{edit: true, whole: true}
	case "create_file":
		return tool{edit: true, whole: true, vscode: true}
	case "edit", "multiedit", "notebookedit", "replace", "strreplace", "apply_patch":
		return tool{edit: true}
	case "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "editfiles":
		return tool{edit: true, vscode: true}
	}
	return tool{}
}

func (e *Event) readTool(p fields) {
	name, raw := p.text("tool_name", "toolName"), p.first("tool_input", "toolArgs")
	input := object(raw)
	if strings.HasSuffix(e.Name, "ShellExecution") { // Cursor puts the command at the top
		name, input = "shell", p
	}
	switch t := toolOf(name); {
	case t.shell:
		e.Command = commandLine(input.first("command", "cmd"))
		if strings.EqualFold(name, "powershell") {
			e.Command = shell.FromPowerShell(e.Command)
		}
		if dir := input.text("dir_path", "workdir", "working_directory", "cwd"); filepath.IsAbs(dir) {
			e.Dir = dir
		} else if dir != "" {
			e.Dir = filepath.Join(e.Dir, dir)
		}
	case t.edit:
		e.Edits = append(patchEdits(cmp.Or(input.text("command", "input", "patch"), raw.Str)), edits(input, "", t.whole)...)
	}
}

// commandLine also accepts a command that is split into words.
func commandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	return text.ShellJoin(words)
}

// edits reads an edit, or a list of them that may each name their own file.
func edits(input fields, file string, whole bool) []guard.Edit {
	file = cmp.Or(input.text("file_path", "filePath", "path", "notebook_path"), file)
	var all []guard.Edit
	for _, item := range input.first("edits", "replacements", "files").Array() {
		if item.Type == gjson.String {
			all = append(all, guard.Edit{Path: item.Str})
		} else {
			all = append(all, edits(item.Map(), file, false)...)
		}
	}
	if all != nil || file == "" {
		return all
	}
	old := input.text("old_string", "oldString", "old_str")
	return []guard.Edit{{
		Path: file, Old: old, Whole: whole && old == "",
		New: input.text("new_string", "newString", "new_str", "content", "contents", "file_text", "code"),
	}}
}

// patchEdits reads the format of the apply_patch tool.
func patchEdits(patch string) []guard.Edit {
	var all []guard.Edit
	for _, section := range strings.Split("\n"+patch, "\n*** ")[1:] {
		header, body, _ := strings.Cut(section, "\n")
		action, file, _ := strings.Cut(header, ": ")
		edit := guard.Edit{Path: strings.TrimSpace(file), Old: marked(body, "-"), New: marked(body, "+")}
		switch action {
		case "Update File":
		case "Add File", "Delete File":
			edit.Whole = true
		case "Move to":
			if edit.Whole = true; len(all) > 0 {
				all[len(all)-1].Whole = true
			}
		default:
			continue
		}
		all = append(all, edit)
	}
	return all
}

func marked(body, mark string) string {
	var b strings.Builder
	for line := range strings.Lines(body) {
		if rest, ok := strings.CutPrefix(line, mark); ok {
			b.WriteString(rest)
		}
	}
	return b.String()
}
