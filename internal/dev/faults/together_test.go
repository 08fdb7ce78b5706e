//go:build faults && linux

package faults

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// TestTogether runs every kind of writer at once, and readers beside them.
func TestTogether(t *testing.T) {
	const rounds = 25
	gaveWay := regexp.MustCompile(`changed while errlog was editing it|own files: .*: directory not empty`)
	for _, layout := range []string{"single", "split"} {
		t.Run(layout, func(t *testing.T) {
			r := newRepo(t)
			r.write("app.py", "send(request)\n")
			r.write("errors.txt", entries("shared", 1, "OPEN")+entries("fixed", rounds, "FIXED"))
			if layout == "split" {
				split(r)
			}
			r.commit("chore: start")

			var group sync.WaitGroup
			// Each lane runs its commands in turn, with # for the round's number.
			for _, lane := range [][]string{
				{"add --area first-#. --error e --cause c", "resolve first-#. --fix done --file app.py"},
				{"add --area second-#. --error e --cause c", "edit shared --tried second-#."},
				{"edit shared --tried third-#.", "reopen fixed # here"},
				{"archive --days 0 --apply", "lint --fix", "lessons --apply"},
				{"work add first-#.", "why add first#x --touches app.py --body Because."},
				{"work add second-#.", "why add second#x --touches app.py --body Because."},
				{"search worker timed out", "has-entry fixed # here", "context app.py", "start"},
				{"init --no-tests", "uninstall --yes"},
			} {
				group.Go(func() {
					for i := range rounds {
						for _, line := range lane {
							line = strings.ReplaceAll(line, "#", fmt.Sprint(i))
							out, code := r.run(nil, strings.Fields("errlog "+line)...)
							// init and uninstall hold no lock throughout, and give way to whoever wrote meanwhile.
							if code != 0 && !gaveWay.MatchString(out) {
								t.Errorf("%s: exit code %d\n%s", line, code, out)
							}
						}
					}
				})
			}
			group.Wait()

			var list []struct {
				Area, Status string
				Tried        []string
			}
			r.check(json.Unmarshal([]byte(r.must("errlog", "list", "--all", "--json")), &list))
			got := map[string]int{}
			for _, e := range list {
				got[strings.TrimRight(e.Area, "-0123456789. her")+" "+e.Status]++
				got["tried"] += len(e.Tried)
			}
			got["notes"] = strings.Count(r.read(".ailog"), "\n")
			got["decisions"] = strings.Count(r.read(".ai/why/main.md"), "\n### ")
			for what, want := range map[string]int{
				"first FIXED": rounds, "second OPEN": rounds, "fixed OPEN": rounds,
				"tried": 2 * rounds, "notes": 2 * rounds, "decisions": 2 * rounds,
			} {
				if got[what] != want {
					t.Errorf("%s: %d, want %d", what, got[what], want)
				}
			}
			r.must("errlog", "lint", "--strict")
			cached := r.must("errlog", "search", "--json", "--top", "1000", "second")
			r.must("errlog", "uninstall", "--yes")
			if fresh := r.must("errlog", "search", "--json", "--top", "1000", "second"); fresh != cached {
				t.Errorf("the cache gave\n%s\nwant\n%s", cached, fresh)
			}
		})
	}
}
