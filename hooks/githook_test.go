package hooks

import "testing"

func TestAScriptThatDropsTheVerdictIsNoGate(t *testing.T) {
	const call = `errlog hook commit-msg "$1"`
	for script, ignored := range map[string]bool{
		call + " || true\n":                             true,
		call + "\nnpx commitlint\n":                     true,
		"/opt/bin/" + call + "\nexit 0\n":               true,
		call + "\n\n# the end\n":                        false,
		call + " || exit\nnpx commitlint\n":             false,
		call + " && npx commitlint\n":                   false,
		call + "\nexit\n":                               false,
		call + "\nstatus=$?\nrm -f tmp\nexit $status\n": false,
		"set -eu\n" + call + "\nnpx commitlint\n":       false,
		"#!/bin/sh -e\n" + call + "\nnpx commitlint\n":  false,
		"exec " + call + "\nnpx commitlint\n":           false,
	} {
		if got := CommitMsg.ignoredIn(script); got != ignored {
			t.Errorf("%q: got %v", script, got)
		}
	}
}
