// Package shell lists the programs that a command line would run, without
// running anything. It sees through quoting, variables, wrappers such as env
// and timeout, and nested shells.
package shell

import (
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/errlog-dev/errlog/internal/text"
)

const (
	// MaxScript and maxBrackets bound the scripts that are read. The parser
	// recurses, and a stack overflow cannot be recovered from.
	MaxScript   = 256 << 10
	maxBrackets = 16 << 10

	// Unknown stands in a word for a part that only running would tell.
	Unknown = "\uFFFD"

	// maxNested bounds the scripts within scripts that one reading follows.
	maxNested = 64
	// maxRepeated bounds the bytes of loops that it reads again.
	maxRepeated = 32 << 10
)

// Command is one program with what it is given.
type Command struct {
	Args      []string          // empty for a bare redirection
	Env       map[string]string // what the script itself exports to it
	Dir       string            // with forward slashes
	Writes    []Write
	Input     string // its standard input, as far as the script spells it out
	FromXargs bool   // xargs adds arguments from its input
}

// Write is a redirection of output to a file.
type Write struct {
	Path   string
	Append bool
}

// EditsInPlace reports whether the command is sed or its like, told to change its files.
func (c Command) EditsInPlace() bool {
	return text.Among(c.Program(), "sed gsed perl ruby") && slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		letters, isOption := strings.CutPrefix(arg, "-")
		return isOption && (strings.HasPrefix(strings.TrimLeft(letters, "0Eanplrsuwz"), "i") || strings.HasPrefix(letters, "-in-place"))
	})
}

// Program is the command's name in lower case, without folder or extension.
func (c Command) Program() string {
	if len(c.Args) == 0 {
		return ""
	}
	name := path.Base(strings.ReplaceAll(c.Args[0], `\`, "/"))
	return strings.TrimSuffix(strings.ToLower(name), ".exe")
}

// Path resolves a file name that the command was given.
func (c Command) Path(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) || len(name) > 1 && name[1] == ':' {
		return path.Clean(name)
	}
	return path.Join(c.Dir, name)
}

// Commands lists what a Bash script would run when started in dir. Like the
// shell, it gets as far as the first syntax error.
func Commands(script, dir string) []Command {
	return Command{Dir: strings.ReplaceAll(dir, `\`, "/")}.Script(script)
}

// Script lists what a script would run when c starts it.
func (c Command) Script(script string) []Command {
	var r reader
	r.script(script, newScope(c))
	return r.found
}

// reader collects the commands of one script and of those nested in it.
type reader struct {
	found    []Command
	nested   int
	repeated int
}

func (r *reader) script(src string, sc *scope) {
	brackets := strings.Count(src, "(") + strings.Count(src, "[") + strings.Count(src, "{")
	r.nested++
	if r.nested > maxNested || len(src) > MaxScript || brackets > maxBrackets {
		return
	}
	// The parser stops by itself at an error, and panics if the loop is left first.
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(src)) {
		if err == nil {
			r.statement(stmt, sc, "")
		}
	}
}

// statement reads one statement and returns what it is known to print.
func (r *reader) statement(stmt *syntax.Stmt, sc *scope, input string) string {
	c := Command{Dir: sc.dir, Input: input}
	for _, redirect := range stmt.Redirs {
		r.within(redirect, sc)
		sc.redirect(&c, redirect)
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		r.within(call, sc)
		return r.call(call, c, sc)
	}
	if len(c.Writes) > 0 {
		r.found = append(r.found, c)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.Subshell:
		r.within(cmd, sc.child())
	case *syntax.DeclClause:
		r.within(cmd, sc)
		sc.declare(cmd)
	case *syntax.BinaryCmd:
		printed := r.statement(cmd.X, sc, c.Input)
		if cmd.Op != syntax.Pipe && cmd.Op != syntax.PipeAll {
			printed = ""
		}
		return r.statement(cmd.Y, sc, printed)
	case *syntax.ForClause:
		r.loop(cmd, sc)
	default:
		r.within(cmd, sc)
	}
	return ""
}

// loop reads a loop once for each of its words, or once for them all when that would take long.
func (r *reader) loop(loop *syntax.ForClause, sc *scope) {
	each, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		r.within(loop, sc)
		return
	}
	words := sc.fields(each.Items)
	r.repeated += len(words) * int(loop.End().Offset()-loop.Pos().Offset())
	if r.repeated > maxRepeated || len(words) == 0 {
		words = []string{strings.Join(words, " ")}
	}
	r.within(each, sc)
	for _, word := range words {
		sc.set(each.Name.Value, word)
		for _, stmt := range loop.Do {
			r.statement(stmt, sc, "")
		}
	}
}

// within reads the statements nested anywhere in a node.
func (r *reader) within(node syntax.Node, sc *scope) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			inner := sc.child()
			for _, stmt := range n.Stmts {
				r.statement(stmt, inner, "")
			}
			return false
		case *syntax.Stmt:
			r.statement(n, sc, "")
			return false
		}
		return true
	})
}

func (r *reader) call(call *syntax.CallExpr, c Command, sc *scope) string {
	c.Args = sc.fields(call.Args)
	c.Env = maps.Clone(sc.exported)
	for _, assign := range call.Assigns {
		if value := sc.assigned(assign); len(call.Args) == 0 {
			sc.set(assign.Name.Value, value)
		} else {
			c.Env[assign.Name.Value] = value
		}
	}
	r.run(c, sc)
	return c.printed()
}

// printed is what a command is known to print.
func (c Command) printed() string {
	switch c.Program() {
	case "echo":
		args := c.Args[1:]
		for len(args) > 0 && text.Among(args[0], "-n -e -ne -en") {
			args = args[1:]
		}
		return strings.Join(args, " ")
	case "printf", "ls":
		return strings.ReplaceAll(strings.Join(Operands(c.Args[1:]), "\n"), `\n`, "\n")
	case "cat":
		return c.Input
	}
	return ""
}

// run records a command, or what it starts when it only starts another.
func (r *reader) run(c Command, sc *scope) {
	c = c.Unwrap()
	switch args := c.Args; c.Program() {
	case "cd", "pushd", "set-location":
		if to := Operands(args[1:]); len(to) > 0 {
			sc.dir = c.Path(to[0])
		}
	case "set":
		sc.exportsAll = (sc.exportsAll || slices.Contains(args, "-a")) && !slices.Contains(args, "+a")
	case "unset":
		for _, name := range args[1:] {
			delete(sc.vars, name)
			delete(sc.exported, name)
		}
	case "eval":
		r.script(strings.Join(args[1:], " "), sc)
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		r.script(shellScript(c), newScope(c))
	case "su", "script", "flock":
		r.script(commandOption(args[1:]), newScope(c))
	case "pwsh", "powershell", "cmd":
		r.script(FromPowerShell(windowsScript(args[1:])), newScope(c))
	}
	r.found = append(r.found, c)
}

// Operands returns the arguments that are not options, for a program whose
// options take no separate value.
func Operands(args []string) []string {
	var operands []string
	for i, arg := range args {
		if arg == "--" {
			return append(operands, args[i+1:]...)
		}
		if !strings.HasPrefix(arg, "-") {
			operands = append(operands, arg)
		}
	}
	return operands
}
