// Command errlog gives a git repository a memory that coding agents cannot skip.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/errlog-dev/errlog/internal/format/host"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/heap"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// errReported ends a command that has said already why it failed.
var errReported = errors.New("reported")

// usageError is a command line that cannot be run as given.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	heap.Start()
	a := &app{ctx: context.Background(), in: os.Stdin, out: bufio.NewWriterSize(os.Stdout, 32<<10), errOut: os.Stderr}
	os.Exit(a.run(os.Args[1:]))
}

func (a *app) run(args []string) int {
	c, args, err := route(args)
	if err == nil && c.raw != nil {
		code := c.raw(a, args)
		_ = a.out.Flush() // a failed write must not change the exit code that an agent host reads
		return code
	}
	if err == nil {
		err = a.parseAndRun(c, args)
	}
	err = cmp.Or(err, a.out.Flush())
	if err == nil {
		return exitOK
	}
	if !errors.Is(err, errReported) {
		_, _ = fmt.Fprintf(a.errOut, "errlog: error: %s\n", text.Shown(hint.Explain(err)))
	}
	if _, usage := errors.AsType[usageError](err); usage {
		return exitUsage
	}
	return exitFailed
}

// parseAndRun builds kong's model of the one command that was named. The model
// of them all would cost more than most commands do.
func (a *app) parseAndRun(c command, args []string) error {
	words := strings.Fields("errlog " + c.name)
	parent, leaf := strings.Join(words[:len(words)-1], " "), words[len(words)-1]
	model := c.model()
	// Kong cannot tell an entry's words, or a range, from the command that runs the tests.
	if at := slices.Index(args, "--"); at >= 0 && (c.name == "prove" || slices.Contains(args[:at], "--prove")) {
		if runs, ok := model.(interface{ setCommand([]string) }); ok {
			runs.setCommand(args[at+1:])
			args = args[:at]
		}
	}
	parser, err := a.parser(parent, kong.DynamicCommand(leaf, c.help, "", model))
	if err != nil {
		return err
	}
	ctx, err := parse(parser, append([]string{leaf}, args...))
	if err != nil {
		return hint.Add(usagef("%w", err), fmt.Sprintf("see errlog %s --help", c.name))
	}
	inProject, ok := ctx.Selected().Target.Addr().Interface().(projectCommand)
	if !ok {
		return ctx.Run(a)
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	a.safeguard(p)
	defer a.safeguard(p)
	return inProject.Run(a, p)
}

// projectCommand is a command that works in the project around the working folder.
type projectCommand interface {
	Run(*app, *project.Project) error
}

func (a *app) parser(name string, options ...kong.Option) (*kong.Kong, error) {
	return kong.New(&a.globals, append(options,
		kong.Name(name),
		kong.Vars{"hosts": strings.Join(host.Names(), ", ")},
		kong.Writers(os.Stdout, a.errOut),
		kong.WithHyphenPrefixedParameters(true),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
	)...)
}

// fullModel is kong's model of every command that people type, for the
// reference and for shell completion.
func (a *app) fullModel() (*kong.Application, error) {
	var options []kong.Option
	for _, c := range listed() {
		options = append(options, kong.DynamicCommand(c.name, c.help, c.group, c.model()))
	}
	parser, err := a.parser("errlog", options...)
	if err != nil {
		return nil, err
	}
	return parser.Model, nil
}
