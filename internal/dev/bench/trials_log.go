//go:build bench && unix

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	addedArea  = "weekly digest is sent on the wrong day"
	addedError = "subscribers east of Greenwich get it on Sunday"
	addedCause = "the week starts in local time and ends in UTC"
	addedFix   = "use the zone of the subscriber throughout"
)

// errlog is a command that must print want.
func (r *repo) errlog(want string, args ...string) command {
	return command{in: r, argv: append([]string{r.b.bin("errlog")}, args...), want: want}
}

// bare sets the goal of at most this many times as long as a Go program that does nothing. A multiple of 0 is no goal.
func (r *repo) bare(within float64) []rival {
	if within == 0 {
		return nil
	}
	return []rival{{name: "a bare Go program", command: command{in: r, argv: []string{r.b.bin("bare")}}, within: within}}
}

// errorLog sets goals as multiples of agent-error-log's speed at 100 and at
// 10,000 entries. That tool reads no other layout, and takes too long beyond.
func (r *repo) errorLog(c command, at100, at10000 float64) []rival {
	if r.name != "single" || r.size > 10_000 {
		return nil
	}
	return []rival{{name: "agent-error-log", command: c, absent: r.b.peers.errorLog == "", faster: map[int]float64{100: at100, 10_000: at10000}[r.size]}}
}

func (r *repo) python(want string, args ...string) command {
	return command{in: r, argv: append([]string{r.b.peers.python}, args...), want: want}
}

func (r *repo) checker(want string, args ...string) command {
	return r.python(want, append([]string{"check_errors.py"}, args...)...)
}

func logTrials(r *repo) []trial {
	count := fmt.Sprint(r.size, " entrie")
	lines := strings.Join([]string{addedArea, addedError, addedCause, addedFix, "OPEN\n"}, "\n")
	// The older half of the log is old enough.
	days := fmt.Sprint(int(time.Since(dateOf(1, 2)).Hours() / 24))
	search := r.errlog(probeArea, "search", probeQuery)

	return slices.Concat([]trial{
		r.commitHook(r.errorLog(r.peerHook(), 15, 8)...),
		{name: "hook commit-msg, refusing", command: r.refusingHook()},
		{name: "lint", command: r.errlog(count+"s: 0 errors, 0 warnings", "lint"), rivals: r.errorLog(r.checker(count+"(s): 0 error(s), 0 warning(s)"), 10, 8)},
		{name: "has-entry", command: r.errlog("AREA: "+probeArea, "has-entry", probeArea), rivals: r.errorLog(r.checker("GATE PASSED", "--has-entry", probeArea), 10, 10)},
		{name: "start", command: r.errlog("The gate is live", "start"), rivals: r.errorLog(r.python("log healthy", "start.py"), 5, 6)},
		{name: "lessons", command: r.errlog("errlog lessons --apply", "lessons"), rivals: r.errorLog(r.checker("distilled from "+count, "--lessons"), 0, 2)},
		{name: "check-commit", command: r.errlog("ok: names", "check-commit", messageFile).saying(goodMessage)},
		{name: "check, 20 commits", command: r.errlog("20 commits", "check", "HEAD~20..HEAD")},
		{name: "check --worktree", command: r.errlog("No logged fix is undone", "check", "--worktree")},
		r.pushHook("pre-push"),
		r.pushHook("pre-receive"),
		{name: "list", command: r.errlog(probeArea, "list")},
		{name: "show", command: r.errlog(probeCause, "show", probeArea)},
		{name: "stats", command: r.errlog(count+"s", "stats")},
		{name: "report", command: r.errlog("Wrote ", "report")},
		{name: "doctor", command: r.errlog("a trial refused", "doctor")},
		{name: "archive", command: r.errlog("ARCHIVED ENTRIES", "archive", "--days", days)},
		r.search(),
		{name: "search, no cache", command: search.cold(), maxMemory: r.searchMemory()},
		{name: "context", command: r.errlog(probeArea, "context", probeFile)},
		{name: "recall", command: r.errlog(probeCause, "recall").fed(failureOutput)},

		r.mergingHook(),
		r.hookAfterFix(r.errorLog(r.peerHook(), 0, 0)...),
		{name: "add", command: r.errlog("Logged ", "add", "--stdin").fed(lines).writing(),
			rivals: r.errorLog(r.checker("Logged:", "--add", "--stdin").fed(lines).writing(), 6, 4)},
		{name: "add --output", command: r.errlog("Logged ", "add", "--area", addedArea, "--cause", addedCause, "--output", "-").fed(failureOutput).writing()},
		{name: "search, after an add", command: search.following("add", "--area", addedArea+" "+unique, "--error", addedError, "--cause", addedCause)},
		{name: "resolve", command: r.errlog("Resolved ", "resolve", stagedArea, "--fix", addedFix).writing()},
		r.importing(),
		{name: "reopen", command: r.errlog("Reopened ", "reopen", probeArea).writing()},
		{name: "edit", command: r.errlog("Edited ", "edit", probeArea, "--lesson", addedFix).writing()},
		{name: "lessons --apply", command: r.errlog("rules.txt", "lessons", "--apply").leaves("rules.txt", "errlog-lessons:begin")},
		{name: "archive --apply", command: r.errlog("Archived ", "archive", "--days", days, "--apply").leaves(logFile, "ARCHIVED ENTRIES"),
			rivals: r.errorLog(r.checker("Log updated", "--archive-days", days, "--apply").leaves(logFile, "ARCHIVED ENTRIES"), 0, 15)},
		{name: "archive --apply, all on 31 dates", command: r.onFewDates(r.errlog("Archived ", "archive", "--days", "30", "--apply")),
			rivals: r.errorLog(r.onFewDates(r.checker("Log updated", "--archive-days", "30", "--apply")), 0, 15)},
		r.proveTrial(),
	}, r.mergeTrials(), r.agentTrials(), r.mcpTrials())
}

// onFewDates dates the main file's entries in one month, so that every FIXED one is archived.
func (r *repo) onFewDates(c command) command {
	c = c.leaves(logFile, "ARCHIVED ENTRIES")
	c.before = func(*command) {
		r.write(logFile, regexp.MustCompile(`(?m)^\[\d{4}-\d\d-`).ReplaceAllString(r.read(logFile), "[2022-01-"))
	}
	return c
}

// proveTrial times prove's own work, with a test that does next to none.
func (r *repo) proveTrial() trial {
	c := r.errlog("Proved ", "prove", stagedArea, "--runs", "1", "--", "sh", "tests/fixed.sh").writing()
	c.before = func(*command) { r.write("tests/fixed.sh", "! git diff --quiet HEAD -- "+probeFile+"\n") }
	return trial{name: "prove, less its test", command: c}
}

func (r *repo) importing() trial {
	var bugs strings.Builder
	for _, e := range newWriter(4).entries(100) {
		fmt.Fprintf(&bugs, "### 2021-01-02 - imported %s\n- **Issue**: %s\n- **Root Cause**: %s\n\n", e.Area, e.Error, e.Cause)
	}
	c := r.errlog("Added 100 entries", "import", "bugs.md").writing()
	c.before = func(*command) { r.write("bugs.md", bugs.String()) }
	return trial{name: "import, 100 bugs", command: c}
}

func (r *repo) search() trial {
	return trial{name: "search", command: r.errlog(probeArea, "search", probeQuery),
		rivals: r.bare(map[int]float64{1000: 10, 10_000: 25}[r.size]), maxMemory: r.searchMemory()}
}

func (r *repo) searchMemory() int { return map[int]int{100_000: 300 * mb}[r.size] }

// mergeTrials has both sides add an entry. In the split layout git needs no driver for that.
func (r *repo) mergeTrials() []trial {
	if r.name != "single" {
		return nil
	}
	ours, theirs := newWriter(2).entries(2)[0], newWriter(3).entries(2)[0]
	c := r.errlog("", "hook", "merge", "base.tmp", "ours.tmp", "theirs.tmp", logFile).leaves("ours.tmp", theirs.Area)
	c.before = func(*command) {
		log := r.read(logFile)
		r.write("base.tmp", log)
		r.write("ours.tmp", withEntries(log, ours))
		r.write("theirs.tmp", withEntries(log, theirs))
	}
	return []trial{{name: "hook merge", command: c}}
}

func emptyTrials(r *repo) []trial {
	return []trial{
		{name: "a bare Go program", command: r.bare(1)[0].command},
		{name: "lint", command: r.errlog("0 entries", "lint"), rivals: r.bare(4)},
		{name: "has-entry", command: r.errlog(probeArea, "has-entry", probeArea).exits(1), rivals: r.bare(4)},
		{name: "list", command: r.errlog("[]", "list", "--json"), rivals: r.bare(4)},
		{name: "start", command: r.errlog("The gate is live", "start"), rivals: r.bare(4)},
		{name: "--version", command: r.errlog("errlog ", "--version")},
		{name: "--help", command: r.errlog("Usage: errlog", "--help")},
		{name: "completion", command: r.errlog("complete ", "completion", "bash")},
		{name: "demo", command: r.errlog("AREA:", "demo")},
		r.guard(),
		{name: "hook agent: denying a command", command: r.denial()},
		{name: "init", command: r.errlog("created .git/hooks/commit-msg", "init").following("uninstall", "--yes")},
		{name: "uninstall", command: r.errlog("removed .git/hooks/commit-msg", "uninstall", "--yes").writing()},
	}
}
