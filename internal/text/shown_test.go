package text

import (
	"encoding/json"
	"strings"
	"testing"
)

const token = "ghp_" + "Zk3vQ9xLm2Wc7RtY5bNd8HsJ4aPe6GuF1oXi"

func TestClipLeavesNoPartOfASecret(t *testing.T) {
	for n := 1; n < 60; n++ {
		if shown := Shown(Clip("use "+token+" to deploy", n)); strings.Contains(shown, "ghp_") {
			t.Errorf("cut at %d: %s", n, shown)
		}
	}
}

func TestShownJSONStaysValid(t *testing.T) {
	encoded, _ := json.Marshal([]string{`a "quote" and a \`, "line\n" + token + `"`, ""})
	var got []string
	if err := json.Unmarshal(ShownJSON(encoded), &got); err != nil || got[0] != `a "quote" and a \` || got[1] != "line\n[REDACTED]\"" {
		t.Errorf("got %q, %v", got, err)
	}
}
