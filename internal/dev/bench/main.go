//go:build bench && unix

// Bench times every command, hook and MCP tool of errlog as a whole process, and
// prints Markdown tables of time, peak memory, growth and the speed goals.
//
//	go run -tags bench ./internal/dev/bench
//	go run -tags bench ./internal/dev/bench -keep /tmp/fixtures -run 'single/10000/lint$'
//	go run -tags bench ./internal/dev/bench -clone ~/src/curl
//
// A case is named LAYOUT/SIZE/NAME; -list prints them. The layouts single and
// split hold SIZE entries, notes holds SIZE work notes, and decisions holds SIZE
// decisions. The others each serve one goal, at fixed sizes. A clone has two
// layouts: NAME-past is as errlog init leaves it, and NAME-logged has its fixes logged and marked.
//
// A case runs once untimed to warm the caches, then in turn with whatever it is compared to.
// Every run's exit code and output are checked. A failed case makes the exit
// code 1; a missed goal does not.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// bench is one run of the benchmark.
type bench struct {
	dir     string // holds the programs and the fixtures
	errlog  string
	runs    int
	sizes   []int
	layouts []string
	pattern *regexp.Regexp
	peers   peers
	path    string // PATH for all that is run
	git     string
	gitCore string // git's own folder of programs
	repos   map[string]*repo
}

func main() {
	b := &bench{repos: map[string]*repo{}, pattern: new(regexp.Regexp)}
	pathFlag(&b.dir, "keep", "keep the fixtures in this `folder`, and reuse those that are there")
	pathFlag(&b.errlog, "errlog", "time this `binary` (default: build a stripped one)")
	pathFlag(&b.peers.errorLog, "agent-error-log", "a `checkout` of agent-error-log; needs -python")
	pathFlag(&b.peers.python, "python", "the real Python `binary`, not a version manager's shim")
	pathFlag(&b.peers.grepathy, "grepathy", "grepathy's built dist/cli.js `file`; needs -node and -pack")
	pathFlag(&b.peers.blocker, "block-no-verify", "block-no-verify's dist/cli.js `file`; needs -node")
	pathFlag(&b.peers.node, "node", "the real Node.js `binary`")
	pathFlag(&b.peers.pack, "pack", "a why-pack `file` for the edit hook")
	flag.IntVar(&b.runs, "runs", 0, "timed runs of each case (default: up to 31, and fewer of slow cases)")
	flag.TextVar(b.pattern, "run", regexp.MustCompile(""), "only the cases whose LAYOUT/SIZE/NAME matches this `regexp`")
	flag.Func("layouts", "only these `layouts`, with commas: "+strings.Join(layoutNames(), ", "), b.setLayouts)
	flag.Func("sizes", "only these `sizes`, with commas (default: 100,10000,100000 and those that goals name)", b.setSizes)
	flag.Func("clone", "time the cases of a real history, on copies of this `repository`, in place of the others; may repeat", addClone)
	list := flag.Bool("list", false, "print the cases' names and run nothing")
	flag.Parse()

	if err := b.main(*list); err != nil {
		fmt.Fprintln(os.Stderr, "bench: error:", err)
		os.Exit(1)
	}
}

// pathFlag makes its value absolute, since the cases run in other folders.
func pathFlag(path *string, name, usage string) {
	flag.Func(name, usage, func(s string) (err error) {
		*path, err = filepath.Abs(s)
		return err
	})
}

func (b *bench) setLayouts(s string) error {
	b.layouts = strings.Split(s, ",")
	for _, name := range b.layouts {
		if !slices.Contains(layoutNames(), name) {
			return fmt.Errorf("no layout is called %q", name)
		}
	}
	return nil
}

func (b *bench) setSizes(s string) error {
	for word := range strings.SplitSeq(s, ",") {
		n, err := strconv.Atoi(word)
		if err != nil || n < 10 {
			return fmt.Errorf("%q is not a number of at least 10", word)
		}
		b.sizes = append(b.sizes, n)
	}
	slices.Sort(b.sizes)
	b.sizes = slices.Compact(b.sizes)
	return nil
}

func (b *bench) main(list bool) (err error) {
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; choose cases with -run", flag.Arg(0))
	}
	if err := b.peers.check(); err != nil {
		return err
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "errlog-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	if err := os.MkdirAll(b.bin(""), 0o755); err != nil {
		return err
	}
	// Transcripts and payloads must name folders as errlog will see them.
	if b.dir, err = filepath.EvalSymlinks(b.dir); err != nil {
		return err
	}
	if err := b.findGit(); err != nil {
		return err
	}
	plan := b.plan()
	if len(plan) == 0 {
		return errors.New("no case matches; -list prints their names")
	}
	if list {
		for _, t := range plan {
			fmt.Println(t.id())
		}
		return nil
	}
	return b.execute(plan)
}

func (b *bench) execute(plan []trial) error {
	start := time.Now()
	if err := b.install(); err != nil {
		return err
	}
	if err := prepare(plan); err != nil {
		return err
	}
	var results []result
	failed := 0
	for _, t := range plan {
		res := b.measure(t)
		results = append(results, res)
		fmt.Fprintf(os.Stderr, "%4.0fs %s: %s\n", time.Since(start).Seconds(), t.id(), res.summary())
		if res.err != nil {
			failed++
		}
	}
	if err := b.report(results); err != nil {
		return err
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d cases failed", failed, len(plan))
	}
	return nil
}
