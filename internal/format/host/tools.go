package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/errlog-dev/errlog/internal/text"
)

// Edit is a change to one file, as an agent's edit tool describes it.
type Edit struct {
	Path     string
	Old, New string // the text taken out and put in
	Whole    bool   // New replaces everything, or the file is deleted
}

// tools lists the names of a host's tools by kind, separated by spaces.
type tools struct{ shell, background, edit, write, read string }

type toolKind int

const (
	otherTool toolKind = iota
	shellTool
	backgroundTool // it runs a command, and reports its output later
	editTool
	writeTool // it replaces or deletes the whole file
	readTool
)

func (t tools) kindOf(name string) toolKind {
	for kind, names := range []string{shellTool: t.shell, backgroundTool: t.background, editTool: t.edit, writeTool: t.write, readTool: t.read} {
		if slices.ContainsFunc(strings.Fields(names), func(n string) bool { return strings.EqualFold(n, name) }) {
			return toolKind(kind)
		}
	}
	return otherTool
}

// kindOf asks every host, since hosts borrow each other's names for tools.
func kindOf(name string) toolKind {
	for _, h := range table {
		if kind := h.tools.kindOf(name); kind != otherTool {
			return kind
		}
	}
	return otherTool
}

func (e *Event) readCall(p fields) {
	name, raw := p.text("tool_name", "toolName"), p.first("tool_input", "toolArgs")
	input := object(raw)
	if strings.HasSuffix(e.Name, "ShellExecution") { // Cursor puts the command at the top
		name, input = "shell", p
	}
	switch kind := kindOf(name); kind {
	case shellTool, backgroundTool:
		e.Command = commandLine(input.first("command", "cmd"))
		e.PowerShell = strings.EqualFold(name, "powershell")
		if dir := input.text("dir_path", "workdir", "working_directory", "cwd"); filepath.IsAbs(dir) {
			e.Dir = dir
		} else if dir != "" {
			e.Dir = filepath.Join(e.Dir, dir)
		}
	case editTool, writeTool:
		e.Edits = append(patchEdits(cmp.Or(input.text("command", "input", "patch", "patchText"), raw.Str)), edits(input, "", kind == writeTool)...)
	case readTool:
		e.Read = input.text("file_path", "filePath", "path", "absolute_path")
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
func edits(input fields, file string, whole bool) []Edit {
	file = cmp.Or(input.text("file_path", "filePath", "path", "notebook_path"), file)
	var all []Edit
	for _, item := range input.first("edits", "replacements", "files").Array() {
		if item.Type == gjson.String {
			all = append(all, Edit{Path: item.Str})
		} else {
			all = append(all, edits(item.Map(), file, false)...)
		}
	}
	if all != nil || file == "" {
		return all
	}
	old := input.text("old_string", "oldString", "old_str")
	return []Edit{{
		Path: file, Old: old, Whole: whole && old == "",
		New: input.text("new_string", "newString", "new_str", "content", "contents", "file_text", "code"),
	}}
}

// patchEdits reads the format of the apply_patch tool.
func patchEdits(patch string) []Edit {
	var all []Edit
	for _, section := range strings.Split("\n"+patch, "\n*** ")[1:] {
		header, body, _ := strings.Cut(section, "\n")
		action, file, _ := strings.Cut(header, ": ")
		edit := Edit{Path: strings.TrimSpace(file), Old: marked(body, "-"), New: marked(body, "+")}
		switch action {
		case "Update File":
		case "Add File", "Delete File":
			edit.Whole = true
		case "Move to":
			edit.Whole = true
			if len(all) > 0 {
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
