//go:build bench && unix

package main

import (
	"errors"
	"fmt"
	"time"
)

func noteTrials(r *repo) []trial {
	// linking has a new note wait for its trailer.
	linking := func(c command) command {
		c = c.leaves(messageFile, "Ailog-Entry: ")
		c.before = func(*command) {
			r.write(messageFile, "feat: send the digest\n")
			r.do("errlog", "work", "add", addedFix)
			r.git("add", ".ailog")
		}
		return c
	}
	install := r.errlog("created .git/hooks/prepare-commit-msg", "work", "install-hook").writing()
	install.before = func(*command) { r.remove(".git/hooks/prepare-commit-msg") }
	return []trial{
		r.search(),
		{name: "work search", command: r.errlog(probeArea, "work", "search", probeQuery)},
		{name: "work log", command: r.errlog("Changed ", "work", "log")},
		{name: "work stats", command: r.errlog("Agents:", "work", "stats")},
		{name: "work reindex", command: r.errlog(fmt.Sprintf("Indexed %d notes", r.size), "work", "reindex")},
		{name: "work init", command: r.errlog("kept", "work", "init")},
		{name: "work install-hook", command: install},
		{name: "work add", command: r.errlog("Added note", "work", "add", addedFix).leaves(".ailog", addedFix)},
		{name: "mcp: work_note", command: r.tool("Noted as", "work_note", fmt.Sprintf(`"msg":%q`, addedFix)).leaves(".ailog", addedFix)},
		{name: "hook prepare-commit-msg", command: linking(r.gitHook("", ".git/hooks/prepare-commit-msg", messageFile, "message"))},
		{name: "hook link-notes, nothing to link", command: r.errlog("", "hook", "link-notes", messageFile).saying(goodMessage)},
	}
}

func decisionTrials(r *repo) []trial {
	const pack = ".ai/why/main.md"
	why := func(want string, args ...string) command { return r.errlog(want, append([]string{"why"}, args...)...) }
	return []trial{
		r.search(),
		r.beforeEdit(),
		{name: "lint", command: r.errlog("0 errors", "lint")},
		{name: "why context", command: why(probeArea, "context", probeFile)},
		{name: "why status", command: why("1 session", "status")},
		{name: "why doctor", command: why("distilling: on", "doctor")},
		{name: "why review", command: why(probeArea, "review")},
		{name: "why distill --dry-run", command: why(probeCause, "distill", "--dry-run")},
		{name: "why add", command: why("Added decision", "add", addedFix, "--body", addedCause, "--touches", probeFile).leaves(pack, addedFix)},
		{name: "why distill, scripted model", command: why(distilledTitle, "distill").leaves(pack, distilledTitle)},
		{name: "why sync, scripted model", command: why("committed "+pack, "sync").leaves(pack, distilledTitle)},
		{name: "why repair, scripted model", command: why(distilledTitle, "repair").leaves(pack, distilledTitle)},
		{name: "why off", command: why("no longer distill", "off").writing()},
		{name: "why on", command: why("decisions again", "on").following("why", "off")},
		{name: "why init", command: why("From now on", "init").following("why", "uninstall")},
		{name: "why uninstall", command: why("no longer reads", "uninstall").writing()},
		r.turnEnd(),
		r.sessionEnd(),
	}
}

// turnEnd is the usual turn, which starts no distill. Its control shows that the session was marked.
func (r *repo) turnEnd() trial {
	return trial{name: "hook agent: turn end", command: r.agentHook("", "Stop", `"stop_hook_active":false`),
		rivals: r.bare(map[int]float64{100: 4}[r.size]), control: new(r.errlog(strayID, "why", "status", "--json").writing())}
}

// sessionEnd times the hook alone, then waits for the commit of the distill that it left running.
func (r *repo) sessionEnd() trial {
	c := r.agentHook("", "SessionEnd", `"reason":"other"`).writing()
	c.before = func(*command) { r.write(".grepathy.json", `{"sync": "auto"}`) } // so that there is a commit to wait for
	c.after = func() error {
		for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
			if r.git("rev-list", headRef+"..HEAD") != "" || r.err != nil {
				time.Sleep(100 * time.Millisecond) // it still has to update git's index
				return r.takeErr()
			}
		}
		return errors.New("the detached distill made no commit")
	}
	return trial{name: "hook agent: session end", command: c}
}

func transcriptTrials(r *repo) []trial {
	return []trial{{name: "why distill --dry-run", command: r.errlog(probeCause, "why", "distill", "--dry-run"), maxMemory: 100 * mb}}
}
