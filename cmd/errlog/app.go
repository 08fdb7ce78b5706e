package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/errlog-dev/errlog/internal/app/safeguard"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// globals are the flags of every command.
type globals struct {
	Log  string `placeholder:"PATH" help:"Use this error log."`
	JSON bool   `name:"json" help:"Print JSON."`
}

// app is what each command's Run method is given.
type app struct {
	globals
	ctx    context.Context
	in     *os.File
	out    *bufio.Writer // flushed when the command ends, and before anything goes to errOut
	errOut *os.File
	told   []string // what safeguard has said
}

func (a *app) project() (*project.Project, error) { return project.Open(".", a.Log) }

// safeguard keeps git from hiding or overwriting records, and says each thing about that once.
func (a *app) safeguard(p *project.Project) {
	for _, note := range safeguard.Run(a.ctx, p) {
		if !slices.Contains(a.told, note) {
			a.told = append(a.told, note)
			a.warnf("%s", note)
		}
	}
}

// printf writes to standard output. Control characters are dropped, so users' text stays text, and secrets are masked.
func (a *app) printf(format string, args ...any) { a.paintf(plain, format, args...) }

// notef writes to standard error, as printf does.
func (a *app) notef(format string, args ...any) {
	_ = a.out.Flush() // a failure stays with the writer, and is reported at the end
	_, _ = io.WriteString(a.errOut, text.Shown(fmt.Sprintf(format, args...)))
}

func (a *app) warnf(format string, args ...any) { a.notef("errlog: warning: "+format+"\n", args...) }

func (a *app) hintf(format string, args ...any) {
	a.notef("%s\n", hint.Format("", fmt.Sprintf(format, args...)))
}

// colour is the parameter of an ANSI escape.
type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

var coloured = sync.OnceValue(func() bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(os.Stdout)
})

// paintf is printf in a colour, where standard output takes colour.
func (a *app) paintf(c colour, format string, args ...any) {
	s := text.Shown(fmt.Sprintf(format, args...))
	if c != plain && coloured() {
		s = "\x1b[" + string(c) + "m" + s + "\x1b[0m"
	}
	_, _ = a.out.WriteString(s)
}

func printJSON[T any](a *app, v T) error {
	var encoded bytes.Buffer
	enc := json.NewEncoder(&encoded)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	_, _ = a.out.Write(text.ShownJSON(encoded.Bytes())) // an error in writing shows when the output is flushed
	return err
}

// printList prints a bare array, [] when it is empty.
func printList[T any](a *app, list []T) error {
	if list == nil {
		list = []T{}
	}
	return printJSON(a, list)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// windowSize is that of the terminal on standard output, or zero.
func windowSize() (columns, rows int) {
	columns, rows, _ = term.GetSize(int(os.Stdout.Fd()))
	return columns, rows
}

// interactive reports whether a form may be shown.
func (a *app) interactive() bool { return !a.JSON && isTerminal(a.in) && isTerminal(os.Stdout) }

// progress returns a function that draws a bar on standard error. Work that is
// done in a moment shows nothing, and without a terminal there is one line.
func (a *app) progress(label string) func(done, total int) {
	const width = 30
	var mu sync.Mutex
	next, shown, tty := time.Now().Add(300*time.Millisecond), false, isTerminal(a.errOut)
	return func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case total > 0 && done >= total:
			if shown && tty {
				_, _ = io.WriteString(a.errOut, "\r\x1b[K")
			}
		case time.Now().Before(next):
		case tty:
			_, _ = fmt.Fprintf(a.errOut, "\r%s %-*s %d/%d", label, width, bar(done, total, width), done, total)
			next, shown = time.Now().Add(50*time.Millisecond), true
		case !shown:
			_, _ = fmt.Fprintf(a.errOut, "errlog: %s...\n", label)
			shown = true
		}
	}
}

// bar draws n out of total in at most width cells.
func bar(n, total, width int) string {
	return strings.Repeat("█", min(width, (n*width+total-1)/max(total, 1)))
}
