package main

// This file makes random histories with real git and the installed hook, and holds two promises against them.

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

var (
	histories    = flag.Int("histories", 2, "how many random histories to make")
	historySeed  = flag.Uint64("history-seed", 1, "the seed of the first random history")
	historySteps = flag.Int("history-steps", 40, "how many things to try in each random history")
)

// TestRandomHistories checks that whatever the hook refuses, check refuses, and that
// no entry leaves the default branch unless check's report shows it going.
func TestRandomHistories(t *testing.T) {
	testenv.Isolate(t)
	counts := map[string]int{}
	for n := range uint64(*histories) {
		seed := *historySeed + n
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			h := &history{t: t, dir: t.TempDir(), random: rand.New(rand.NewPCG(seed, 0)), counts: counts}
			h.start(seed%2 == 0)
			steps := []func(){h.commit, h.commit, h.commit, h.commit, h.amend, h.fixup, h.revert, h.merge, h.merge, h.switchBranch, h.switchBranch}
			for range *historySteps {
				pick(h, steps)()
			}
			h.checkEntries()
		})
	}
	t.Log(counts)
}

// history is a repository that is changed at random. Each entry has a tag, such as
// e7x, which stays in its AREA through every rewording.
type history struct {
	t      *testing.T
	dir    string
	random *rand.Rand
	counts map[string]int
	serial int
	trace  []string // the commands so far
}

var (
	branches = []string{"main", "left", "right"}
	entryTag = regexp.MustCompile(`AREA: (e\d+x)`)
)

func pick[T any](h *history, list []T) T { return list[h.random.IntN(len(list))] }

func (h *history) chance(in int) bool { return h.random.IntN(in) == 0 }

func (h *history) next() int {
	h.serial++
	return h.serial
}

// try runs a program, and gives what it printed on standard output if it succeeds, or else on both.
func (h *history) try(program string, args ...string) (string, bool) {
	h.trace = append(h.trace, fmt.Sprintf("%s %q", program, args))
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = h.dir, &stderr, append(os.Environ(), "GIT_EDITOR=true")
	out, err := cmd.Output()
	if err != nil {
		return string(out) + stderr.String(), false
	}
	return strings.TrimSpace(string(out)), true
}

func (h *history) must(program string, args ...string) string {
	h.t.Helper()
	out, ok := h.try(program, args...)
	if !ok {
		h.fail("%s", out)
	}
	return out
}

func (h *history) fail(format string, args ...any) {
	h.t.Helper()
	h.t.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(h.trace[max(0, len(h.trace)-40):], "\n"))
}

func (h *history) write(name, contents string) {
	h.trace = append(h.trace, "write "+name)
	if err := os.WriteFile(filepath.Join(h.dir, name), []byte(contents), 0o666); err != nil {
		h.t.Fatal(err)
	}
}

func (h *history) start(split bool) {
	h.must("git", "init", "-q", "-b", "main")
	h.must("git", "config", "maintenance.auto", "false")
	h.must("errlog", "init", "--no-tests", fmt.Sprint("--split=", split))
	for _, name := range []string{"a", "b"} {
		var src strings.Builder
		for i := range 6 {
			fmt.Fprintf(&src, "def %s_step%d(order):\n    total_%s%d = guess_amount(order.%s%d)\n    finish_%s%d(order)\n", name, i, name, i, name, i, name, i)
		}
		h.write(name+".py", src.String())
	}
	h.must("git", "add", "-A")
	h.must("git", "commit", "-qm", "feat: start")
	h.must("git", "branch", "left")
	h.must("git", "branch", "right")
}

// tags lists the entries of a commit.
func (h *history) tags(commit string) []string {
	out, _ := h.try("git", "grep", "-h", "AREA: e", commit, "--", "errors.txt", "errors.d")
	var tags []string
	for _, m := range entryTag.FindAllStringSubmatch(out, -1) {
		tags = append(tags, m[1])
	}
	return tags
}

// swap replaces a random occurrence of a text in a random code file.
func (h *history) swap(old, now string) {
	names, _ := filepath.Glob(filepath.Join(h.dir, "*.py"))
	name := pick(h, names)
	data, _ := os.ReadFile(name)
	if parts := strings.Split(string(data), old); len(parts) > 1 {
		i := 1 + h.random.IntN(len(parts)-1)
		h.write(filepath.Base(name), strings.Join(parts[:i], old)+now+strings.Join(parts[i:], old))
	}
}

// edit changes the work tree, and returns the entry that the change is about, if any.
func (h *history) edit() (tag string) {
	tag = "e0x"
	if tags := h.tags("HEAD"); len(tags) > 0 {
		tag = pick(h, tags)
	}
	n := h.next()
	switch h.random.IntN(14) {
	case 0, 1, 2, 3: // a fix, with its entry
		tag = fmt.Sprintf("e%dx", n)
		args := []string{"add", "--area", tag + " is off", "--error", "sign of " + tag, "--cause", "source of " + tag, "--fix", "cure"}
		args = append(args, "--status", pick(h, []string{"FIXED", "FIXED", "OPEN"}))
		if h.chance(3) {
			args = append(args, "--forbid", `risky\(`)
		}
		h.must("errlog", args...)
		h.swap("guess_amount", "exact_amount")
	case 4, 5:
		h.swap("exact_amount", "guess_amount")
	case 6:
		h.swap("\n    finish", fmt.Sprintf("\n    %s(order, %d)\n    finish", pick(h, []string{"risky", "harmless"}), n))
	case 7:
		names, _ := filepath.Glob(filepath.Join(h.dir, "*.py"))
		h.try("git", "mv", filepath.Base(pick(h, names)), fmt.Sprintf("m%d.py", n))
	case 8:
		h.try("errlog", pick(h, [][]string{{"edit", tag + " is", "--area", fmt.Sprint(tag, " is wrong ", n)}, {"edit", tag + " is", "--clear", "forbid"}})...)
	case 9:
		h.try("errlog", pick(h, [][]string{{"resolve", tag + " is"}, {"reopen", tag + " is"}, {"archive", "--days", "0", "--apply"}})...)
		h.swap("guess_amount", "exact_amount")
	case 10, 11:
		h.staleLog(pick(h, []string{"HEAD~1", "HEAD~2", "left", "right"}))
	case 12:
		h.write(gate.SettingsFile, pick(h, []string{"", "[gate]\nundo = \"off\"\n", "[gate]\nscope = \"all-code\"\n", "[gate]\nscope = \"fix-subjects\"\n"})+h.splitSetting())
	default:
		h.write("README.md", fmt.Sprintln("version", n))
	}
	return tag
}

func (h *history) splitSetting() string {
	if data, _ := os.ReadFile(filepath.Join(h.dir, gate.SettingsFile)); strings.Contains(string(data), "\nsplit = true") {
		return "[log]\nsplit = true\n"
	}
	return ""
}

// staleLog puts the log back as another commit had it.
func (h *history) staleLog(commit string) {
	h.try("git", "restore", "--staged", "--worktree", "--source", commit, "--", "errors.txt")
	h.try("git", "restore", "--staged", "--worktree", "--source", commit, "--", "errors.d")
}

func (h *history) message(tag string) string {
	message := fmt.Sprint(pick(h, []string{"fix: mend", "feat: add", "refactor: tidy", "refactor: tidy"}), " part ", h.next())
	if h.chance(2) {
		message += " (AREA: " + tag + " is)"
	}
	return message + h.trailers()
}

func (h *history) trailers() string {
	return pick(h, []string{"", "", "", "\n\nRemoves-Entry: not wanted\nLoosens-Gate: on trial"})
}

func (h *history) commit() {
	tag := h.edit()
	if h.chance(3) {
		h.edit()
	}
	h.land("commit", "-m", h.message(tag))
}

func (h *history) amend() {
	// Only what no other branch has is amended, so that the default branch never loses a commit.
	if on := h.must("git", "branch", "--contains", "HEAD"); strings.Contains(on, "\n") {
		return
	}
	tag := h.edit()
	h.land("amend", "--amend", pick(h, []string{"--no-edit", "--message=" + h.message(tag)}))
}

func (h *history) fixup() {
	h.edit()
	target := pick(h, strings.Split(h.must("git", "log", "-3", "--format=%s"), "\n"))
	h.land("fixup", "-m", "fixup! "+pick(h, []string{target, target, "f"}))
}

func (h *history) revert() {
	commits := strings.Fields(h.must("git", "rev-list", "-4", "--no-merges", "--min-parents=1", "HEAD"))
	if len(commits) == 0 {
		return
	}
	if _, ok := h.try("git", "revert", "--no-commit", pick(h, commits)); !ok {
		h.must("git", "reset", "-q", "--hard")
		return
	}
	h.land("revert", "--no-edit")
}

func (h *history) merge() {
	args := pick(h, [][]string{{}, {}, {"-X", "ours"}, {"-X", "theirs"}, {"-s", "ours"}, {pick(h, branches)}})
	h.try("git", slices.Concat([]string{"merge", "--no-ff", "--no-commit"}, args, []string{pick(h, branches)})...)
	if _, ok := h.try("git", "rev-parse", "-q", "--verify", "MERGE_HEAD"); !ok {
		h.must("git", "reset", "-q", "--hard")
		return
	}
	for name := range strings.FieldsSeq(h.must("git", "diff", "--name-only", "--diff-filter=U")) {
		h.try("git", "checkout", pick(h, []string{"--ours", "--theirs"}), "--", name)
	}
	h.must("git", "add", "-A")
	if h.chance(4) {
		h.staleLog(pick(h, []string{"HEAD", "MERGE_HEAD"}))
	}
	h.land("merge", "-m", fmt.Sprint("Merge ", h.next(), h.trailers()))
}

func (h *history) switchBranch() { h.must("git", "switch", "-q", pick(h, branches)) }

// land commits through the hook, and keeps the commit only if check passes it too, as CI would.
func (h *history) land(kind string, options ...string) {
	before := h.must("git", "rev-parse", "HEAD")
	h.must("git", "add", "-A")
	args := append([]string{"commit", "-q", "--allow-empty"}, options...)
	said, passed := h.try("git", args...)
	if !passed {
		if !strings.Contains(said, "blocked [") {
			h.fail("the hook failed: %s", said)
		}
		h.must("git", append(args, "--no-verify")...)
	}
	span := "HEAD^!"
	if kind == "fixup" && h.must("git", "branch", "--show-current") == "main" {
		span = "HEAD" // as errlog check has it there, with the target in the range
	}
	results := h.check(span)
	checked := results[len(results)-1]
	switch {
	case !passed && checked.OK:
		h.fail("check passes a %s that the hook refused:\n%s", kind, said)
	case passed && !checked.OK && kind != "amend" && kind != "fixup":
		h.fail("the hook passed a %s that check refuses:\n%s", kind, checked.Message)
	case checked.OK:
		h.counts[kind+" passed"]++
	default:
		h.counts[kind+" refused"]++
		h.counts["rule "+string(checked.Rule)]++
		h.must("git", "reset", "-q", "--hard", before)
	}
}

func (h *history) check(span string) (results []check.Result) {
	out, _ := h.try("errlog", "check", "--json", span)
	if err := json.NewDecoder(strings.NewReader(out)).Decode(&results); err != nil {
		h.fail("check gave no verdicts: %s", out)
	}
	return results
}

// checkEntries looks for each entry that main's history ever had.
func (h *history) checkEntries() {
	var shown strings.Builder
	ever := map[string]bool{}
	for _, result := range h.check("main") {
		for _, tag := range h.tags(result.Commit) {
			ever[tag] = true
		}
		for _, f := range result.Flags {
			if strings.Contains(f.Message, "the entry ") {
				shown.WriteString(f.Message + "\n")
			}
		}
	}
	for _, tag := range h.tags("main") {
		delete(ever, tag)
	}
	for tag := range ever {
		h.counts["entries gone"]++
		if !strings.Contains(shown.String(), tag) {
			h.fail("%s has left main, and the report shows only:\n%s", tag, &shown)
		}
	}
}
