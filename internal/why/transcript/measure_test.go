//go:build measure

package transcript

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var sessions = flag.String("sessions", "", "a folder of real transcripts; Codex's are named rollout-*.jsonl")

// tally is what the readers made of one agent's sessions.
type tally struct {
	sessions, withRequest, subagents    int
	withEdits, withAllFiles             int
	files, filesFound                   int
	requests, hostText, commands, leaky int
}

// TestRealSessions reports how many real sessions yield the user's request and the changed files.
func TestRealSessions(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(*sessions, "*.jsonl*"))
	if *sessions == "" || len(paths) == 0 {
		t.Skip("give a folder of transcripts with -sessions")
	}
	tallies := map[string]*tally{Claude: {}, Codex: {}}
	for _, path := range paths {
		if source, ok := Stat(path); ok {
			tallies[source.Agent].add(t, source)
		}
	}
	for _, agent := range []string{Claude, Codex} {
		n := tallies[agent]
		t.Logf("%s: a request in %d of %d sessions, beside %d of subagents", agent, n.withRequest, n.sessions-n.subagents, n.subagents)
		t.Logf("%s: every changed file in %d of %d sessions; %d of %d files", agent, n.withAllFiles, n.withEdits, n.filesFound, n.files)
		t.Logf("%s: a host's text in %d of %d requests; arguments in %d of %d commands", agent, n.hostText, n.requests, n.leaky, n.commands)
	}
}

func (n *tally) add(t *testing.T, source Source) {
	hostText := regexp.MustCompile(`\A(</?[\w-]+[ >]|Operation stopped by hook|Implement the following plan)|Full transcript available|Read the output file|## My request`)
	arguments := regexp.MustCompile(`[^ ;]+ [^ ;]+ |["'=/]`)
	records, _ := read(t, source, 0, nil)
	found, asked := map[string]bool{}, false
	for _, record := range records {
		for _, turn := range record.Turns {
			command, ran := strings.CutPrefix(turn.Text, "ran ")
			switch {
			case turn.Role == User || turn.Role == Approval:
				asked = true
				n.requests++
				n.hostText += count(turn.Role == User && hostText.MatchString(turn.Text))
			case turn.Role == Action && ran:
				n.commands++
				n.leaky += count(arguments.MatchString(command))
			}
			for _, file := range turn.Files {
				found[filepath.Base(file)] = true
			}
		}
	}
	changed, subagent := hostsAccount(t, source)
	n.sessions++
	if subagent {
		n.subagents++ // no person speaks there, and a fork's edits may be its parent's
		return
	}
	if !asked {
		t.Logf("no request in %s", filepath.Base(source.Path))
	}
	missed := 0
	for file := range changed {
		missed += count(!found[filepath.Base(file)])
	}
	n.withRequest += count(asked)
	n.withEdits += count(len(changed) > 0)
	n.withAllFiles += count(len(changed) > 0 && missed == 0)
	n.files += len(changed)
	n.filesFound += len(changed) - missed
}

// hostsAccount lists the files that the results of a session's tools report as changed.
func hostsAccount(t *testing.T, source Source) (changed map[string]bool, subagent bool) {
	data, err := os.ReadFile(source.Path)
	if err != nil {
		t.Fatal(err)
	}
	changed = map[string]bool{}
	updated := regexp.MustCompile(`\\n[AMD] ([^\\"]+)`)
	for line := range strings.Lines(string(data)) {
		if result := gjson.Get(line, "toolUseResult"); result.Get("structuredPatch").Exists() {
			changed[result.Get("filePath").Str] = true
		}
		if _, list, ok := strings.Cut(gjson.Get(line, "payload.output").Raw, "Success. Updated the following files:"); ok {
			for _, match := range updated.FindAllStringSubmatch(list, -1) {
				changed[match[1]] = true
			}
		}
	}
	return changed, gjson.GetBytes(data, "payload.source.subagent").Exists()
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
