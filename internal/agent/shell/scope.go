package shell

import (
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxVariables keeps a script from making its own reading slow: every command
// gets a copy of the variables.
const maxVariables = 128

// maxValue bounds a variable's length: x=$x$x doubles it on every line.
const maxValue = 4096

// scope is the state of one shell: its folder and its variables.
type scope struct {
	dir      string
	vars     map[string]string
	exported map[string]string
	// exportsAll is set by `set -a`.
	exportsAll bool
}

// itemEnd follows each item of an array's value. No word can hold it.
const itemEnd = "\x00"

func newScope(c Command) *scope {
	sc := &scope{dir: c.Dir, vars: map[string]string{}, exported: map[string]string{}}
	maps.Copy(sc.vars, c.Env)
	maps.Copy(sc.exported, c.Env)
	return sc
}

func (sc *scope) child() *scope {
	return &scope{dir: sc.dir, vars: maps.Clone(sc.vars), exported: maps.Clone(sc.exported), exportsAll: sc.exportsAll}
}

// set reports whether there was room for the variable.
func (sc *scope) set(name, value string) bool {
	if _, known := sc.vars[name]; !known && len(sc.vars) >= maxVariables {
		return false
	}
	if len(value) > maxValue {
		value = Unknown
	}
	sc.vars[name] = value
	if _, ok := sc.exported[name]; ok || sc.exportsAll {
		sc.exported[name] = value
	}
	return true
}

// Get makes a scope an expand.Environ.
func (sc *scope) Get(name string) expand.Variable {
	value := sc.get(name)
	if items, isArray := strings.CutSuffix(value, itemEnd); isArray {
		return expand.Variable{Set: true, Kind: expand.Indexed, List: strings.Split(items, itemEnd)}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

// Each lists no variables, since those of the real shell are not known.
func (sc *scope) Each(func(string, expand.Variable) bool) {}

// assigned returns the value that an assignment gives its variable.
func (sc *scope) assigned(a *syntax.Assign) string {
	value := sc.literal(a.Value)
	if a.Array != nil {
		for _, element := range a.Array.Elems {
			for _, item := range sc.fields([]*syntax.Word{element.Value}) {
				value += item + itemEnd
			}
			if len(value) > maxValue {
				break
			}
		}
	}
	if a.Append {
		return sc.vars[a.Name.Value] + value
	}
	return value
}

func (sc *scope) get(name string) string {
	if value, ok := sc.vars[name]; ok {
		return value
	}
	switch name {
	case "IFS":
		return " \t\n"
	case "PWD", "CLAUDE_PROJECT_DIR":
		return sc.dir
	case "GIT_DIR":
		return ".git"
	}
	return Unknown
}

func (sc *scope) declare(decl *syntax.DeclClause) {
	export := decl.Variant.Value == "export"
	for _, assign := range decl.Args {
		name, value, hasValue := "", sc.assigned(assign), !assign.Naked
		if assign.Name != nil {
			name = assign.Name.Value
		} else if name, value, hasValue = strings.Cut(value, "="); strings.HasPrefix(name, "-") {
			export = export && name != "-n" || strings.Contains(name, "x")
			continue
		}
		if !hasValue {
			value = sc.get(name)
		}
		if sc.set(name, value) && export {
			sc.exported[name] = sc.vars[name]
		} else if decl.Variant.Value == "export" {
			delete(sc.exported, name)
		}
	}
}

func (sc *scope) redirect(c *Command, r *syntax.Redirect) {
	switch r.Op {
	case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll:
		c.Writes = append(c.Writes, Write{Path: sc.literal(r.Word)})
	case syntax.AppOut, syntax.AppAll:
		c.Writes = append(c.Writes, Write{Path: sc.literal(r.Word), Append: true})
	case syntax.WordHdoc:
		c.Input = sc.literal(r.Word)
	case syntax.Hdoc, syntax.DashHdoc:
		c.Input, _ = expand.Document(sc.config(), r.Hdoc) // on an error, nothing is known
	}
}

// config expands words without touching the disk: patterns stay patterns.
func (sc *scope) config() *expand.Config {
	return &expand.Config{
		Env:       sc,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return Unknown, nil },
		CmdSubst: func(w io.Writer, sub *syntax.CmdSubst) error {
			_, err := io.WriteString(w, sc.substitute(sub))
			return err
		},
	}
}

// substitute knows the output of the few commands that scripts use to find
// git's folders and installed programs.
func (sc *scope) substitute(sub *syntax.CmdSubst) string {
	if len(sub.Stmts) != 1 {
		return Unknown
	}
	call, ok := sub.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return Unknown
	}
	var args []string
	for _, word := range call.Args {
		args = append(args, word.Lit())
	}
	switch last := args[len(args)-1]; {
	case args[0] == "which" || args[0] == "command" && slices.Contains(args, "-v"):
		return path.Join("/", Unknown, "bin", last)
	case args[0] == "pwd" || last == "--show-toplevel":
		return sc.dir
	case last == "--git-dir" || last == "--git-common-dir" || last == "--absolute-git-dir":
		return ".git"
	case slices.Contains(args, "--git-path"):
		return path.Join(".git", last)
	case strings.EqualFold(last, "core.hooksPath"):
		return ".git/hooks"
	case args[0] == "echo" && !slices.Contains(args, ""):
		return Command{Args: args}.printed()
	}
	return Unknown
}

func (sc *scope) literal(word *syntax.Word) string {
	value, err := expand.Literal(sc.config(), word)
	if err != nil {
		return Unknown
	}
	return value
}

func (sc *scope) fields(words []*syntax.Word) []string {
	var all []string
	cfg := sc.config()
	for _, word := range words {
		if word == nil { // a=([0]=)
			continue
		}
		n := 0
		for field, err := range expand.FieldsSeq(cfg, word) {
			n++
			if err != nil || n > 256 { // {1..99999999}
				all = append(all, Unknown)
				break
			}
			all = append(all, field)
		}
	}
	return all
}
