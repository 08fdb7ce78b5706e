//go:build hosts && linux

package realhosts

import (
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/internal/why/backend"
)

// The distiller's question must go out without the user's own standing instructions.
func TestDistillerSendsNoMemoryFiles(t *testing.T) {
	r, m := newRepo(t), newModel(t)
	r.write(r.home+"/.claude/CLAUDE.md", "private words\n")
	r.write(r.home+"/.claude/rules/style.md", "private words\n")
	realHosts[0].configure(r, m.url)
	for _, variable := range r.env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	// The scripted answer fits no schema, so an error is expected.
	claude := backend.Backend{Kind: backend.Claude, Model: "haiku"}
	_, err := claude.Ask(t.Context(), backend.Request{System: "distill", Prompt: "the question", Schema: `{"type":"object"}`})
	if sent := strings.Join(m.all, "\n"); !strings.Contains(sent, "the question") {
		t.Errorf("nothing was asked: %v", err)
	} else if strings.Contains(sent, "private words") {
		t.Error("the user's instructions were sent")
	}
}
