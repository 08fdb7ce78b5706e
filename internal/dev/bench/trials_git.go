//go:build bench && unix

package main

import (
	"fmt"
	"strings"
)

const (
	messageFile = ".git/COMMIT_EDITMSG"
	goodMessage = "fix: round once (AREA: " + stagedArea + ")\n"
	badMessage  = "fix: round once (AREA: nobody wrote this down)\n"
)

// saying writes the commit message before each run.
func (c command) saying(message string) command {
	c.before = func(*command) { c.in.write(messageFile, message) }
	return c
}

// gitHook runs a script with the environment that git gives a commit's hooks.
func (r *repo) gitHook(want, script string, args ...string) command {
	return command{in: r, argv: append([]string{r.file(script)}, args...), want: want, env: []string{
		"GIT_INDEX_FILE=.git/index", "GIT_EDITOR=:", "GIT_PREFIX=", "GIT_AUTHOR_DATE=@1767225600 +0000",
		"GIT_EXEC_PATH=" + r.b.gitCore, "PATH=" + r.b.gitCore + ":" + r.b.path,
	}}
}

func (r *repo) commitHook(rivals ...rival) trial {
	return trial{name: "hook commit-msg", command: r.gitHook("", ".git/hooks/commit-msg", messageFile).saying(goodMessage),
		control: new(r.refusingHook()), rivals: rivals}
}

// hookAfterFix has the hook meet a fix commit that its cache does not know yet.
func (r *repo) hookAfterFix(rivals ...rival) trial {
	const file = "src/retry.py"
	c := r.commitHook().writing()
	c.before = func(*command) {
		r.write(file, vary("if attempts > limit: raise GaveUp('"+unique+"')\n"))
		r.git("add", file)
		r.git("commit", "-qm", "fix: give up (AREA: "+probeArea+")", file)
		r.write(messageFile, goodMessage)
	}
	return trial{name: "hook commit-msg, after a fix", command: c, rivals: rivals}
}

// mergingHook has the hook judge a merge that brings in the staged entry and its fix.
func (r *repo) mergingHook() trial {
	const mergeHead = ".git/MERGE_HEAD"
	c := r.commitHook().command
	c.before = func(*command) {
		r.write(mergeHead, r.git("commit-tree", "-p", "HEAD", "-m", goodMessage, stagedRef)+"\n")
		r.write(messageFile, "Merge branch 'side'\n")
	}
	c.after = func() error {
		r.remove(mergeHead)
		return r.takeErr()
	}
	return trial{name: "hook commit-msg, merging", command: c}
}

func (r *repo) refusingHook() command {
	return r.gitHook("nobody wrote this down", ".git/hooks/commit-msg", messageFile).saying(badMessage).exits(1)
}

func (r *repo) peerHook() command {
	c := r.gitHook("commit-msg OK", "git-commitmsg-hook.sh", messageFile).saying(goodMessage)
	c.env = append(c.env, "PYTHON="+r.b.peers.python)
	return c
}

// pushHook judges five commits that no ref has yet, the first of them a marked fix.
// Its control pushes a fix that names nothing.
func (r *repo) pushHook(name string) trial {
	push := func(c command, message string) command {
		c.before = func(c *command) {
			old := r.git("rev-parse", "HEAD")
			tip := r.git("commit-tree", "-p", old, "-m", message, stagedRef)
			for range 4 {
				tip = r.git("commit-tree", "-p", tip, "-m", "chore: go on", stagedRef)
			}
			c.stdin = fmt.Sprintf("%s %s refs/heads/main\n", old, tip)
			if name == "pre-push" {
				c.stdin = fmt.Sprintf("refs/heads/main %s refs/heads/main %s\n", tip, old)
			}
		}
		return c
	}
	c := r.errlog("", "hook", name)
	if name == "pre-push" {
		c.argv = []string{r.file(".git/hooks/pre-push"), "origin", "../origin.git"}
	}
	refusing := c.exits(1)
	refusing.want = "nobody wrote this down"
	return trial{name: "hook " + name, command: push(c, goodMessage), control: new(push(refusing, badMessage))}
}

func rangeTrials(r *repo) []trial {
	check := func(commits int) command {
		return r.errlog(fmt.Sprint(commits, " commits"), "check", fmt.Sprintf("HEAD~%d..HEAD", commits))
	}
	git := []rival{{name: "git, streaming the commits and the log's versions", command: r.streaming(), within: 3}}
	return []trial{
		{name: "check", command: check(r.size), rivals: git, maxMemory: 150 * mb, sameGit: new(check(r.size / 2))},
		{name: "check, no cache", command: check(r.size).cold(), rivals: git, maxMemory: 150 * mb, sameGit: new(check(r.size / 2).cold())},
	}
}

// streaming is the least that judging the range asks of git: each commit with
// its changed files, then each version of the log, both through a pipe.
func (r *repo) streaming() command {
	span := fmt.Sprintf("HEAD~%d..HEAD", r.size)
	c := command{in: r, argv: []string{"/bin/sh", "-c",
		"git log --raw --no-abbrev " + span + " </dev/null | grep -c '^commit ' && git cat-file --batch --buffer | wc -c | tr -d ' '"}}
	var ids, want string
	c.before = func(c *command) {
		if want == "" {
			names := r.git("log", "--reverse", "--format=%H:"+logFile, span, "--", logFile)
			total := 0
			for header := range strings.SplitSeq(r.feed(strings.NewReader(names+"\n"), "git", "cat-file", "--batch-check"), "\n") {
				var id string
				var size int
				_, err := fmt.Sscanf(header, "%s blob %d", &id, &size)
				r.keep(err)
				ids, total = ids+id+"\n", total+len(header)+size+len("\n\n")
			}
			want = fmt.Sprintf("%d\n%d\n", r.size, total)
		}
		c.stdin, c.want = ids, want
	}
	return c
}

func historyTrials(r *repo) []trial {
	warm := r.commitHook(
		rival{name: "the same in 50 commits", command: r.b.repo("history", 50).commitHook().command, within: 1.5},
		rival{name: "agent-error-log", command: r.peerHook(), absent: r.b.peers.errorLog == "", faster: 15})
	cold := warm.cold()
	cold.want = coldNote
	return []trial{{name: "hook commit-msg, no cache", command: cold}, warm}
}

func fileTrials(r *repo) []trial {
	list := command{in: r, argv: []string{r.b.git, "diff", "--cached", "--name-only"}, want: probeFile}
	return []trial{r.commitHook(rival{name: "git diff --cached --name-only", command: list, within: 3})}
}
