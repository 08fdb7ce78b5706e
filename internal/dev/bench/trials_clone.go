//go:build bench && unix

package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate"
)

// beside compares a case with a git command whose output is thrown away.
func (r *repo) beside(within float64, name, line string) []rival {
	return []rival{{name: name, command: command{in: r, argv: []string{"/bin/sh", "-c", line + " >/dev/null"}}, within: within}}
}

func (r *repo) besideLog(within float64) []rival {
	return r.beside(within, "git log --format='%H %s'", "exec git log --format='%H %s'")
}

func (c *clone) besideDiff(r *repo, within float64) []rival {
	list := command{in: r, argv: []string{r.b.git, "diff", "--cached", "--name-only"}, want: c.file}
	return []rival{{name: "git diff --cached --name-only", command: list, within: within}}
}

// pastTrials time the first minute in a repository with a past.
func (c *clone) pastTrials(r *repo) []trial {
	var ids strings.Builder
	for _, fix := range c.fixes {
		fmt.Fprintln(&ids, fix.ID)
	}
	patches := r.beside(1.5, "git log -p -U0 of the same fixes", "exec git log -p -U0 --no-walk --stdin")
	patches[0].stdin = ids.String()
	id := c.probe.ID[:8]
	return slices.Concat([]trial{
		{name: "reading all past fixes", command: r.errlog("past fix", "show", id).cold(), rivals: patches, maxMemory: 300 * mb},
		{name: "show", command: r.errlog("past fix", "show", id), rivals: c.besideDiff(r, 10)},
		{name: "init", command: r.errlog("past fixes", "init").following("uninstall", "--yes").cold()},
		{name: "add --commit", command: r.errlog("Logged ", "add", "--commit", id, "--area", addedArea, "--cause", addedCause).writing()},
	}, c.trials(r, id))
}

func (c *clone) loggedTrials(r *repo) []trial {
	area := areaOf(c.probe)
	return slices.Concat([]trial{
		{name: "show", command: r.errlog("\ncommit ", "show", area), rivals: c.besideDiff(r, 10)},
		{name: "has-entry", command: r.errlog(area, "has-entry", area)},
		{name: "lessons", command: r.errlog("\n", "lessons")},
		{name: "archive", command: r.errlog("ARCHIVED ENTRIES", "archive", "--days", "365")},
		{name: "reopen", command: r.errlog("Reopened ", "reopen", area).writing()},
		{name: "archive --apply", command: r.errlog("Archived ", "archive", "--days", "365", "--apply").writing()},
	}, c.trials(r, area))
}

// trials are those of both fixtures. Found is what a look-up of the clone's probe must print.
func (c *clone) trials(r *repo, found string) []trial {
	query := gate.ParseMessage(c.probe.Message).Description()
	check := func(commits int, span string) command {
		return r.errlog(fmt.Sprintf(": %d commit", commits), "check", span)
	}
	event := func(name, fields string) command { return r.agentHook(anyOutput, name, fields) }
	lines := strings.Join([]string{addedArea, addedError, addedCause, addedFix, "OPEN\n"}, "\n")
	hook := r.commitHook(c.besideDiff(r, 4)...)
	hook.want = anyOutput
	coldHook := hook.cold()
	afterFix := hook.writing()
	afterFix.before = func(*command) {
		r.git("commit", "-qm", goodMessage)
		r.write(c.file, r.read(c.file)+vary("count_visits("+unique+");\n"))
		r.git("add", c.file)
		r.write(messageFile, "feat: count on\n")
	}
	merging := hook.writing()
	merging.before = func(*command) {
		r.git("reset", "-q", "--hard")
		r.git("merge", "-q", "--no-commit", "side")
		r.write(messageFile, "Merge branch 'side'\n")
	}
	merging.after = func() error { r.git("merge", "--abort"); return nil }
	return []trial{
		{name: "check of 5 commits, no cache", command: check(5, "HEAD~5..HEAD").cold(), rivals: r.besideLog(4)},
		{name: "check of the last 5 real commits, no cache", command: r.errlog(" checked", "check", "real~5..real").exits(anyExit).cold(), rivals: r.besideLog(0)},
		{name: "hook commit-msg, no cache", command: coldHook},
		{name: "search, no cache", command: r.errlog(found, "search", "--top", "20", "--", query).cold(), maxMemory: 300 * mb},
		{name: "search", command: r.errlog(found, "search", "--top", "20", "--", query), rivals: c.besideDiff(r, 0)},
		{name: "context", command: r.errlog(c.file, "context", c.file), rivals: c.besideDiff(r, 10)},
		hook,
		{name: "hook agent: session start", command: r.agentHook("The gate is live", "SessionStart", `"source":"startup"`)},
		{name: "hook agent: after a read", command: event("PostToolUse", fmt.Sprintf(`"tool_name":"Read","tool_input":{"file_path":%q}`, r.file(c.file))), rivals: c.besideDiff(r, 0)},
		{name: "hook agent: before an edit", command: c.editing(r, "PreToolUse"), rivals: c.besideDiff(r, 4)},
		{name: "hook agent: after an edit", command: c.editing(r, "PostToolUse"), rivals: c.besideDiff(r, 0)},
		{name: "hook agent: before a command", command: r.guard().command},
		{name: "hook agent: after a failure", command: r.agentHook(probeCause, "PostToolUseFailure", shellFields("make test")+fmt.Sprintf(`,"error":%q`, "Exit code 1\n"+failureOutput))},
		{name: "check of 5 commits", command: check(5, "HEAD~5..HEAD")},
		{name: "check of a merge", command: check(2, "HEAD..merged")},
		{name: "check of 500 real commits", command: r.errlog(" checked", "check", fmt.Sprintf("real~%d..real", min(500, len(c.commits)/10))).exits(anyExit)},
		{name: "check --worktree", command: r.errlog("\n", "check", "--worktree")},
		{name: "check-commit", command: r.errlog("ok: names", "check-commit", messageFile).saying(goodMessage)},
		r.pushHook("pre-push"),
		r.pushHook("pre-receive"),
		{name: "start", command: r.errlog("The gate is live", "start")},
		{name: "list", command: r.errlog(stagedArea, "list")},
		{name: "lint", command: r.errlog(" 0 errors", "lint")},
		{name: "stats", command: r.errlog("\n", "stats")},
		{name: "report", command: r.errlog("Wrote ", "report")},
		{name: "doctor", command: r.errlog("a trial refused", "doctor")},
		{name: "recall", command: r.errlog(probeCause, "recall").fed(failureOutput)},
		{name: "mcp: search", command: r.tool(found, "search", fmt.Sprintf(`"top":20,"query":%q`, query))},
		{name: "mcp: context", command: r.tool("on record about", "context", fmt.Sprintf(`"paths":[%q]`, c.file))},

		{name: "hook commit-msg, after a fix", command: afterFix},
		{name: "hook commit-msg, merging", command: merging},
		{name: "add", command: r.errlog("Logged ", "add", "--stdin").fed(lines).writing()},
		{name: "resolve", command: r.errlog("Resolved ", "resolve", stagedArea, "--fix", addedFix).writing()},
		{name: "edit", command: r.errlog("Edited ", "edit", stagedArea, "--lesson", addedFix).writing()},
		{name: "mcp: add", command: r.tool("Logged ", "add", fmt.Sprintf(`"area":%q,"error":%q,"cause":%q`, addedArea, addedError, addedCause)).writing()},
		{name: "mcp: resolve", command: r.tool("Resolved ", "resolve", fmt.Sprintf(`"entry":%q,"fix":%q`, stagedArea, addedFix)).writing()},
	}
}

// editing is an edit to a line of the much-fixed file. The staged entry is about that file, so the hook has something to say first.
func (c *clone) editing(r *repo, event string) command {
	want := map[string]string{"PreToolUse": stagedArea, "PostToolUse": anyOutput}[event]
	return r.agentHook(want, event, fmt.Sprintf(`"tool_name":"Edit","tool_input":{"file_path":%q,"old_string":"count_visits(3);","new_string":"count_visits(33);"}`, r.file(c.file)))
}
