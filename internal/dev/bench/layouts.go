//go:build bench && unix

package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// layout is a kind of fixture, with the cases that run in it.
type layout struct {
	name, title string
	unit        string     // what its size counts
	sizes       []int      // fixed by a goal; nil where -sizes chooses
	staged      bool       // a fix and its entry wait in the index
	setup       [][]string // run after `errlog init`, and again at each restore
	fill        func(*repo, *history)
	copy        func(*repo) // in place of fill, for a real history
	trials      func(*repo) []trial
}

func layouts() []layout {
	why := [][]string{{"errlog", "why", "init"}}
	return append([]layout{
		{name: "single", title: "Entries in errors.txt", unit: "entries", staged: true, fill: fillSingle, trials: logTrials},
		{name: "split", title: "Entries in errors.d, a file each", unit: "entries, split", staged: true, fill: fillSplit, trials: logTrials},
		{name: "notes", title: "Work notes", unit: "notes", fill: fillNotes, trials: noteTrials,
			setup: [][]string{{"errlog", "work", "init"}, {"errlog", "work", "install-hook"}}},
		{name: "decisions", title: "Decisions, 50 to a pack", unit: "decisions", setup: why, fill: fillDecisions, trials: decisionTrials},
		{name: "empty", title: "An empty log", unit: "entries", sizes: []int{0}, fill: func(*repo, *history) {}, trials: emptyTrials,
			setup: [][]string{{"errlog", "init", "--no-tests"}}},
		{name: "pack", title: "The given why-pack", sizes: []int{1}, fill: fillPack, trials: packTrials},
		{name: "range", title: "Commits in a range, a fifth of them adding to a log of 1,000 entries", unit: "commits", sizes: []int{5000}, fill: fillRange, trials: rangeTrials},
		{name: "history", title: "Commits of history, a fifth of them marked fixes, with 100 entries", unit: "commits of history", sizes: []int{50_000}, staged: true, fill: fillHistory, trials: historyTrials},
		{name: "files", title: "Files in the repository, with 100 entries", unit: "files", sizes: []int{100_000}, staged: true, fill: fillFiles, trials: fileTrials},
		{name: "transcript", title: "Megabytes of transcript", unit: "MB", sizes: []int{20, 200}, setup: why, fill: fillTranscript, trials: transcriptTrials},
	}, cloneLayouts()...)
}

func layoutNames() (names []string) {
	for _, l := range layouts() {
		names = append(names, l.name)
	}
	return names
}

// plan lists the chosen cases. In each fixture, those that only read come first.
func (b *bench) plan() (plan []trial) {
	for _, l := range layouts() {
		if b.layouts != nil && !slices.Contains(b.layouts, l.name) || b.layouts == nil && len(clones) > 0 && l.copy == nil {
			continue
		}
		sizes := l.sizes
		switch {
		case sizes == nil && b.sizes == nil:
			sizes = []int{100, 1000, 10_000, 100_000}
		case sizes == nil:
			sizes = b.sizes
		case b.sizes != nil && b.layouts == nil:
			continue
		}
		for _, size := range sizes {
			var readers, writers []trial
			for _, t := range l.trials(b.repo(l.name, size)) {
				switch {
				case !b.pattern.MatchString(t.id()):
				case size == 1000 && b.sizes == nil && t.name != "search": // no other goal names that size
				case t.writes:
					writers = append(writers, t)
				default:
					readers = append(readers, t)
				}
			}
			plan = slices.Concat(plan, readers, writers)
		}
	}
	return plan
}

// logEntries writes all but the staged one of n entries to errors.txt.
func (h *history) logEntries(n int) {
	h.entries = h.w.entries(n - 1)
	h.files[logFile] = withEntries(h.files[logFile], h.entries...)
}

func fillSingle(r *repo, h *history) {
	h.logEntries(r.size)
}

func fillSplit(r *repo, h *history) {
	h.entries = h.w.entries(r.size - 1)
	for _, e := range h.entries {
		h.files[e.path()] = e.text
	}
}

func fillNotes(r *repo, h *history) {
	h.files[".ailog"] = h.w.workLog(r.size)
}

const sessionID = "6f1d2c3a-8b4e-4c57-a9d0-1e2f3a4b5c6d"

// session is where Claude Code would keep the fixture's transcript.
func (r *repo) session() string {
	return "../home/.claude/projects/" + transcript.ClaudeProject(r.file("")) + "/" + sessionID + ".jsonl"
}

// Only a hook can tell errlog of this transcript. It is too short to start a distill at a turn's end.
const (
	strayID      = "0a9b8c7d-6e5f-4a3b-a2c1-d0e9f8a7b6c5"
	straySession = "../home/" + strayID + ".jsonl"
)

func fillDecisions(r *repo, h *history) {
	h.w.packs(r.size, h.files)
	r.write(straySession, h.w.transcript(strayID, r.file(""), 2000))
	r.write(r.session(), h.w.transcript(sessionID, r.file(""), 200_000))
}

func fillTranscript(r *repo, h *history) {
	r.write(r.session(), h.w.transcript(sessionID, r.file(""), r.size*mb))
}

func fillPack(r *repo, h *history) {
	data, err := os.ReadFile(r.b.peers.pack)
	r.keep(err)
	h.files[".ai/why/main.md"] = string(data)
	if name := r.b.peers.packFile(); name != "" {
		h.files[name] = "\n"
	}
}

func fillRange(r *repo, h *history) {
	const before = 1000
	all := h.w.entries(before + r.size/fixEvery)
	h.files[logFile] = withEntries(h.files[logFile], all[:before]...)
	h.commits, h.entries, h.logging = r.size, all[before:], true
}

func fillHistory(r *repo, h *history) {
	h.logEntries(100)
	h.commits = r.size
}

func fillFiles(r *repo, h *history) {
	h.logEntries(100)
	for len(h.files) < r.size {
		h.files[h.w.say("lib/{pkg}/{noun}/{func}.py")] = fmt.Sprintln(h.w.say("{line}"))
	}
}
