//go:build bench && unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

// history is the commits of a fixture: one that has all the files, then small
// changes to the code, of which every fifth is a fix that names an entry.
type history struct {
	w       *writer
	files   map[string]string
	commits int
	entries []logged // that the fixes name, in turn
	logging bool     // each fix adds its entry to errors.txt
}

const fixEvery = 5

// addSources makes the code that the commits change.
func (h *history) addSources() {
	for _, name := range h.w.files {
		var b strings.Builder
		for range 3 + h.w.IntN(4) {
			fmt.Fprintf(&b, "def %s:\n%s\n\n", h.w.say("{func}({noun})"), h.w.several("    {line}", "\n", 16))
		}
		h.files[name] = b.String()
	}
}

// changed returns a source file with one statement replaced.
func (h *history) changed(name string) string {
	lines := strings.Split(h.files[name], "\n")
	for {
		if i := h.w.IntN(len(lines)); strings.HasPrefix(lines[i], " ") {
			lines[i] = h.w.fresh("    {line}")
			return strings.Join(lines, "\n")
		}
	}
}

// importInto makes the commits, and leaves h.files as the last one has them.
func (h *history) importInto(r *repo) {
	in, out := io.Pipe()
	defer in.Close()
	go func() {
		buffered := bufio.NewWriterSize(out, 1<<16)
		h.stream(buffered)
		_ = out.CloseWithError(buffered.Flush())
	}()
	r.feed(in, "git", "fast-import", "--quiet")
}

func (h *history) stream(out io.Writer) {
	data := func(s string) { fmt.Fprintf(out, "data %d\n%s\n", len(s), s) }
	file := func(name string) {
		fmt.Fprintf(out, "M 100644 inline %s\n", name)
		data(h.files[name])
	}
	commit := func(i int, message string) {
		fmt.Fprintf(out, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\n", dateOf(0, 1).Add(time.Duration(i)*30*time.Minute).Unix())
		data(message + "\n")
	}

	commit(0, "chore: start")
	for _, name := range slices.Sorted(maps.Keys(h.files)) {
		file(name)
	}
	// Git stores a blob as a delta of the one before, so the log's versions go in a row.
	for i := 0; h.logging && i < h.commits/fixEvery; i++ {
		h.files[logFile] = withEntries(h.files[logFile], h.entries[i])
		fmt.Fprintf(out, "blob\nmark :%d\n", i+1)
		data(h.files[logFile])
	}
	for i := 1; i <= h.commits; i++ {
		name, fix := h.w.say("{file}"), i/fixEvery
		if i%fixEvery != 0 || len(h.entries) == 0 {
			commit(i, h.w.pick([]string{"feat", "refactor", "test", "chore"})+h.w.say("({pkg}): {verb} the {adj} {noun}\n\n{remark}"))
		} else {
			e := h.entries[(fix-1)%len(h.entries)]
			if fix == 1 {
				name = probeFile // so that the staged change meets a guarded fix
			}
			commit(i, fmt.Sprintf("fix: %s (AREA: %s)", h.w.say("{fix}"), e.Area))
			if h.logging {
				fmt.Fprintf(out, "M 100644 :%d %s\n", fix, logFile)
			}
		}
		h.files[name] = h.changed(name)
		file(name)
	}
}
